name: A point with no height is on the storey of whoever goes there
include: house.part.yaml
duration: 3s
types: {walker: {brain: {do: {sequence: [{move_to: [8, 2]}, idle]}}}}
actors:
  below: {type: walker, position: [2, 0, 2]}
  above: {type: walker, position: [2, 3, 2]}
expect:
  - that: below.position ~= [8, 0, 2] +- 0.02 and above.position ~= [8, 3, 2] +- 0.02
