name: A goal overhead is reached by the stairs, and no sooner
include: house.part.yaml
duration: 12s
actors:
  walker: {position: [2, 0, 2], brain: {do: {sequence: [{move_to: [2, 3, 2]}, idle]}}}
expect:
  - in_order: [walker.x > 13, walker.y > 2.9, walker.arrived]
  - that: walker.position ~= [2, 3, 2] +- 0.02 and walker.travelled > 28
  - {that: "path_cost([14, 0, 8], [14, 3, 4]) ~= 5 +- 0.1"}
