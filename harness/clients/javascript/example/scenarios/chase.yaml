name: The guard runs up to a thief who comes in, and stands down when it is gone
game: gallery
include: guard.part.yaml
duration: 5s
params: {spot: [7, 3]}
vary:
  spot: {inside: {min: [-10, -10], max: [10, 10]}}
disturb: [doors, teleport]
world:
  walls:
    gate: {min: [4, -6], max: [4.2, -1], tags: door}
actors:
  guard: {type: guard, position: [0, 0]}
  thief: {position: $spot, spawned: false}
script:
  - {at: 0.5s, spawn: thief}
  - {at: 4s, despawn: thief}
expect:
  - {first: guard.did(shout), at: 0.5s}
  - {that: "distance(guard, thief) < 1 and guard.target == thief", at: 3.9s}
  - that: guard.state == watch and guard.target == none
invariants:
  - always: guard.state == chase or not guard.sees(thief)
