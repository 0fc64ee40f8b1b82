name: A thousand pursuers share the same budget, and none is starved
include: swarm.part.yaml
duration: 5s
regions:
  field: {min: [1, 1], max: [17, 23]}
actors:
  survivor: {position: [22, 2], groups: survivors}
  horde: {type: pursuer, count: 1000, position: field}
expect:
  - always: count(swarm, it.waited > 250 ticks) == 0
