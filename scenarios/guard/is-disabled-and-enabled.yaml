name: A disabled guard senses nothing, and starts afresh when enabled
tags: [guard, sight, hearing]
include: warehouse.part.yaml
duration: 4s
actors:
  guard: {type: guard, position: a}
  thief: {position: [9.5, 1.5]}
script:
  - {at: 1s, disable: guard}
  - {at: 2s, noise: {name: crash, position: d, radius: 16}}
  - {at: 3s, enable: guard}
expect:
  - that: guard.cancelled(chase)
    at: 1s
  - unchanged: guard.position
    from: 1s
    until: 3s
  - never: guard.knows(thief)
    from: 1s
    until: 179 ticks
  - never: guard.heard(crash)
  - that: guard.noticed(thief)
    at: 3s
  - states: {guard: [patrol, pursue, patrol, pursue]}
