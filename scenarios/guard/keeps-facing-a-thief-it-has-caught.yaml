name: A guard that has caught up turns as the thief walks round it
tags: [guard, sight]
include: warehouse.part.yaml
duration: 3s
actors:
  guard: {type: guard, position: n}
  thief: {position: [18, 2]}
script:
  - {at: 1s, walk: {actor: thief, to: [3, 6], speed: 1}}
expect:
  - always: guard.sees(thief)
  - states: {guard: [patrol, pursue]}
