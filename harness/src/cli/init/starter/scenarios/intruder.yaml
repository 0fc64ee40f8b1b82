name: A guard chases a thief who comes too near
include: guard.part.yaml
duration: 7s
world:
  size: [14, 10]
  walls:
    crates: {min: [6, 0], max: [7, 3]}
actors:
  guard: {type: guard, position: [1.5, 5.5]}
  thief: {position: [12.5, 5.5]}
script:
  - {at: 0s, move: {actor: thief, to: [8.5, 5.5], speed: 2}}
  - {at: 2s, noise: {position: [1.5, 1.5], radius: 10}}
  - {at: 3s, despawn: thief}
expect:
  - never: guard.sees(thief)
    until: 1s
  - in_order: [guard.entered(pursue), guard.entered(look_around), guard.entered(patrol)]
  - {always: guard.state == pursue, from: 2s, until: 2.5s}
# `stakeout explore` tries to break this, with a player, noises and more.
invariants:
  - whenever: guard.sees(thief)
    then: guard.state == pursue
    within: 0.1s
