name: A bot leaves a far enemy for one at arm's length, however little life that has left
include: arena.part.yaml
duration: 0.3s
actors:
  red: {type: bot, position: [2.5, 1.5]}
  far: {type: dummy, position: [15.5, 1.5]}
  near: {type: dummy, position: [4.5, 1.5], facts: {health: 1}, spawned: false}
script:
  - {at: 0.2s, spawn: near}
expect:
  - {always: red.target == far, until: 11 ticks}
  - {first: red.target == near, at: 0.2s, note: "√(1 - 2/50) = 0.98 beats √(1 - 13/50) + 0.1 = 0.96"}
