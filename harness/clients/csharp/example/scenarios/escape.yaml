name: The guard searches where it lost the thief, then goes back to its post
game: vault
include: guard.part.yaml
duration: 12s
seed: 7
params: {start: [7, 0]}
vary:
  start: {inside: {min: [1, -4], max: [9, 2]}}
disturb: [noise, despawn]
world:
  walls:
    screen: {min: [2, 3], max: [6, 3.5]}
actors:
  guard: {type: guard, position: [0, 0]}
  thief: {position: $start}
script:
  - {at: 0s, move: {actor: thief, to: [[7, 5], [-12, 5]], speed: 8}}
expect:
  - states: {guard: [chase, search, patrol]}
  - that: "guard.position ~= [0, 0] +- 0.2"
invariants:
  - always: guard.state == chase or not guard.sees(thief)
