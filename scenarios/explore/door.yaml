name: Whatever happens in the hall, the guard keeps its rules
tags: explore
include: ../games/door/hall.part.yaml
duration: 10s
disturb: [noise, doors, despawn, teleport, budget, facts]
actors:
  intruder: {position: i, spawned: false}
