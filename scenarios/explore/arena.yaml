# With its `decisions` cut, a bot is late to die, and a long search reports that.
name: Whatever happens in the arena, the bots keep its rules
tags: explore
include: ../games/arena/arena.part.yaml
duration: 8s
params: {start: [8, 2], aim: 0.4s}
vary:
  start: {inside: {min: [1, 1], max: [23, 12]}}
  aim: {between: [0.3s, 1s]}
lints: {flapping: {at_most: 4, per: 0.5s}}   # a target that ducks in and out is followed; flicker is not
disturb: [noise, doors, despawn, teleport, budget, facts]
actors:
  red: {type: bot, position: a, patrol: [b, c, d, a]}
  blue: {type: bot, position: $start, facing: west, patrol: [a, d, c, b], params: {aim_time: $aim}}
  green: {type: bot, position: c, facing: north, patrol: [d, b, a, c]}
