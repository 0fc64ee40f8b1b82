name: Whatever happens in the warehouse, the guards keep their rules
tags: [guard, explore]
include: ../guard/warehouse.part.yaml
duration: 12s
params: {start: [14, 7.5], pace: 1}
vary:
  start: {inside: {min: [1, 1], max: [21, 8]}}
  pace: {between: [0.5, 6]}
lints: {flapping: {at_most: 4, per: 0.5s}}   # a target that ducks in and out is followed; flicker is not
disturb: [noise, doors, despawn, teleport, budget, facts]
world:
  walls:
    gate: {min: [12, 7], max: [13, 8], open: true}
actors:
  first: {type: guard, groups: guards, position: a, patrol: [b, c, d, a]}
  second: {type: guard, groups: guards, position: n, facing: north, separation: {distance: 0.8}}
  thief: {position: $start}
script:
  - {at: 1s, walk: {actor: thief, to: [3, 6], speed: $pace}}
invariants:
  - each: guards
    never: it.sees_now(thief) and not line_of_sight(it, thief)
  - each: guards
    never: it.speed > 3.001
  - whenever: first.noticed(thief, sight)
    then: first.state == pursue or first.state == baffled or not first.sees(thief)
    within: 2s
