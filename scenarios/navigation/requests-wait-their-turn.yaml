name: Under a budget, routes come in the order in which they were asked for
duration: 2s
budget: {steps: 4}
world:
  size: [20, 20]
  walls:
    screen: {min: [9, 0], max: [10, 16]}
actors:
  late: {position: [1.5, 1.5]}
  early: {position: [1.5, 8.5]}
  hopeless: {position: [1.5, 12.5]}
script:
  - {at: 0s, walk: {actor: early, to: [18.5, 1.5]}}
  - {at: 0s, walk: {actor: late, to: [18.5, 8.5]}}
  - {at: 2 ticks, walk: {actor: hopeless, to: [9.5, 1.5]}}
expect:
  - always: used.steps <= 4
  - in_order: [early.planned, late.planned, hopeless.failed(goal_blocked)]
  - always: late.speed == 0
    until: late.planned
