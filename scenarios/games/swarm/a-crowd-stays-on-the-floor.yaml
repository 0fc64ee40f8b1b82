name: A heap of pursuers in a corner spreads inward, and all find their way
include: swarm.part.yaml
duration: 16s
actors:
  survivor: {position: [34, 12], groups: survivors}
  heap: {type: pursuer, count: 12, position: [0.5, 0.5]}
expect:
  - always: all(heap, it.x >= 0.299 and it.z >= 0.299)
  - never: any(heap, it.failed(chase))
  - that: all(heap, distance(it, survivor) < 3)
