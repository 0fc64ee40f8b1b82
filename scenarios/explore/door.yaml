name: Whatever happens in the hall, the guard keeps its rules
tags: explore
include: ../games/door/hall.part.yaml
duration: 10s
lints: {flapping: {at_most: 4, per: 0.5s}}   # a target that ducks in and out is followed; flicker is not
disturb: [noise, doors, despawn, teleport, budget, facts]
actors:
  intruder: {position: i, spawned: false}
