name: Whatever happens in the yard, the swarm keeps its rules
tags: explore
include: ../games/swarm/swarm.part.yaml
duration: 10s
params: {start: [34, 12], many: 8}
vary:
  start: {inside: {min: [1, 1], max: [39, 23]}}
  many: {between: [1, 12]}
disturb: [noise, doors, despawn, teleport, budget, facts]
regions:
  gate: {min: [1, 9], max: [7, 15]}
actors:
  survivor: {position: $start, groups: survivors}
  wave: {type: pursuer, count: $many, position: gate}
