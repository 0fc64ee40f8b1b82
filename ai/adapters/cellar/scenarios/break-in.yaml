name: The guard checks a noise, shouts at the thief and gives chase
include: ../ai/cellar.part.yaml
duration: 12s
actors:
  guard: {type: guard, position: [2, 2]}
  thief: {type: thief, position: [18, 1]}
script:
  - {at: 1s, noise: {position: [13, 5], radius: 20}}
  - {at: 1.5s, open: door}
  - {at: 5s, move: {actor: thief, to: [18, 7], speed: 2}}
  - {at: 8.5s, teleport: {actor: thief, to: [2, 9]}}
  - {at: 11.5s, set: {actor: guard, facts: {tired: true}}}
expect:
  - states: {guard: [patrol, investigate, watch, alert, pursue, watch, rest]}
  - {never: guard.sees(thief), until: 5.25s}
  - {never: guard.z > 6, until: 5s}
  - {that: "distance(guard, [13, 5]) < 0.3", at: 5s}
  - {whenever: guard.noticed(thief), then: guard.active(shout), within: 0.1s}
  - {that: guard.x > 15 and not guard.knows(thief), at: 11s}
