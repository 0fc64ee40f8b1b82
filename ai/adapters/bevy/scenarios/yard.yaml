# The game in examples/yard, with no engine.
name: A guard checks a noise, calls in a thief and loses it behind a hedge
duration: 25s
include: ../assets/cast.part.yaml
world:
  size: [30, 14]
  walls:
    shed: {min: [8, 0], max: [9, 8], height: 3}
    hedge: {min: [20, 4], max: [26, 5], height: 3}
actors:
  guard: {type: guard, position: [2.5, 2.5], patrol: [[2.5, 6.5], [2.5, 2.5]]}
  thief: {type: thief, position: [27, 2]}
tasks:
  radio: {takes: 500ms}
script:
  - {at: 1s, noise: {position: [13.5, 2.5], radius: 15}}
  - {at: 5.5s, move: {actor: thief, to: [[18, 2], [28, 2], [28, 7], [23, 7]], speed: 8}}
expect:
  - states: {guard: [patrol, investigate, look_around, alarm, pursue, search, return, patrol]}
