name: 64 pursuers in three waves come round the barricade and close in
include: swarm.part.yaml
duration: 20s
regions:
  gate: {min: [1, 9], max: [7, 15]}
actors:
  survivor: {position: [34, 12], groups: survivors}
  first: {type: pursuer, count: 16, position: gate}
  second: {type: pursuer, count: 20, position: gate, spawned: false}
  third: {type: pursuer, count: 28, position: gate, spawned: false}
script:
  - {at: 3s, each: second, spawn: it}
  - {at: 6s, each: third, spawn: it}
expect:
  - {that: "not any(swarm, it.knows(survivor))", at: 1s, note: the barricade hides the survivor}
  - that: count(swarm, it.active(hunt) and distance(it, survivor) < 5) == 64
  - always: count(swarm, it.waited > 16 ticks) == 0
    note: 64 sensors share 4 visits a tick
  - always: count(swarm, distance(it, survivor) < 1.6) <= 37
    note: a circle of 1.6 m holds about 37 who are 0.5 m apart
  - that: count(swarm, distance(it, third[0]) < 0.5) == 1
  - never: any(swarm, it.failed(chase))
