name: A thousand pursuers share the same budget, and none is starved
include: swarm.part.yaml
duration: 260 ticks
regions:
  field: {min: [1, 1], max: [17, 23]}
actors:
  survivor: {position: [21, 12], groups: survivors}     # right behind the barricade
  horde: {type: pursuer, count: 1000, position: field, speed: 2}
expect:
  - always: count(swarm, it.waited > 250 ticks) == 0
    note: 1,000 sensors share 4 visits a tick
  - never: any(swarm, it.failed(chase))
  - that: all(swarm, it.route.length != none)
  - that: any(swarm, it.active(hunt)) and total.deferred > 0
