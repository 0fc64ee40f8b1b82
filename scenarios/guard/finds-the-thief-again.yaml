name: A guard that is searching takes up the chase again
tags: [guard, sight]
include: warehouse.part.yaml
duration: 9s
actors:
  guard: {type: guard, position: a}
  thief: {position: n}
script:
  - {at: 1s, teleport: {actor: thief, to: [8.5, 1.5]}}
  - {at: 1.5s, teleport: {actor: thief, to: n}}
  - {when: guard.entered(search), teleport: {actor: thief, to: [4.5, 1.5]}}
expect:
  - first: guard.entered(search)             # 6 m at 3 m/s, from 1 s
    between: [3s, 3.05s]
  - first: guard.noticed(thief)              # behind it: 180° less half of 110°, at 120° a second
    from: 2s
    between: [4s, 4.1s]
  - never: guard.forgot(thief)
  - states: {guard: [patrol, pursue, last_seen, search, pursue]}
  - that: distance(guard, thief) <= 1.001
