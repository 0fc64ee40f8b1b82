# This must fail, and say that the crates are why.
game: vault
include: ../example/scenarios/guard.part.yaml
duration: 1s
world:
  walls:
    crates: {min: [3, -1], max: [4, 1]}
actors:
  guard: {type: guard, position: [0, 0]}
  thief: {position: [6, 0]}
expect:
  - eventually: guard.sees(thief)
