name: A closed door halves how far steps carry, and a heard thief is known but not seen
tags: hearing
duration: 3s
world:
  walls:
    door: {min: [-3, -1], max: [-2.8, 1]}
actors:
  guard: {position: [0, 0], sight: {range: 10}, hearing: {range: 15, occlusion: 0.5, categories: step}}
  thief: {position: [-6, 0]}
script:
  - {at: 0.5s, noise: {name: behind_the_door, by: thief, radius: 8, category: step}}
  - {at: 1s, open: door}
  - {at: 1.5s, noise: {name: creak, by: thief, radius: 8, category: hinge}}
  - {at: 2s, noise: {name: in_the_open, by: thief, radius: 8, category: step}}
expect:
  - never: guard.heard(behind_the_door) or guard.heard(creak) or guard.sees(thief)
  - first: guard.heard(in_the_open) and guard.knows(thief, hearing)
    at: 2s
