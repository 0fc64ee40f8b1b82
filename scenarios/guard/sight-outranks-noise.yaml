name: A guard that sees a thief ignores noises
tags: [guard, sight, hearing]
include: warehouse.part.yaml
duration: 4s
actors:
  guard: {type: guard, position: a}
  thief: {position: [9.5, 1.5], spawned: false}
script:
  - {at: 1s, noise: {name: with_it, position: d, radius: 16}}
  - {at: 1s, spawn: thief}
  - {at: 2s, noise: {name: decoy, position: d, radius: 16}}
expect:
  - that: guard.heard(with_it) and guard.noticed(thief)
    at: 1s
  - that: guard.heard(decoy)
    at: 2s
  - states: {guard: [patrol, pursue]}
