name: A guard chases a thief who steps out from cover
duration: 4s
world:
  size: [14, 10]
  walls:
    crates: {min: [6, 0], max: [7, 5]}
actors:
  guard:
    position: [1.5, 5.5]
    sight: {range: 12}
    brain: ../brains/guard.brain.yaml
  thief: {position: [10.5, 1.5]}
script:
  - at: 0s
    move: {actor: thief, to: [10.5, 6.5], speed: 2}
expect:
  - never: guard.sees(thief)
    until: 1s
  - whenever: guard.noticed(thief)
    then: guard.entered(pursue)
