name: An enemy that keeps slipping behind a pillar does not reset the aim in every tick
include: arena.part.yaml
duration: 6s
lints: {flapping: {at_most: 4, per: 0.5s}}   # a target that ducks in and out is followed; flicker is not
actors:
  red: {type: bot, position: a, patrol: [b, c, d, a]}
  blue: {type: bot, position: [8, 2], facing: west, patrol: [a, d, c, b]}
  green: {type: bot, position: c, facing: north, patrol: [d, b, a, c]}
expect:
  - eventually: blue.lost(green)
  - {count: blue.entered(engage), at_most: 1, per: 0.5s}
