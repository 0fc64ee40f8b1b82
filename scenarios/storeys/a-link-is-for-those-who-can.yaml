name: The cat drops from the gallery, and comes back by the stairs as the dog goes
include: house.part.yaml
duration: 3s
world:
  links:
    drop: {from: [3, 3, 3], to: [3, 0, 6], one_way: true, takes: 0.5s, needs: agile}
types: {pet: {position: [3, 3, 1.5], brain: {do: {sequence: [{move_to: [3, 0, 9]}, idle]}}}}
actors:
  cat: {type: pet, can: agile}
  dog: {type: pet}
expect:
  - first: cat.arrived
    between: [2s, 2.1s]
    note: 1.5 m, the drop, and 3 m
  - that: dog.x > 9 and dog.y > 2.9
  - that: path_cost(cat, [3, 3, 1.5]) > 20
  - {that: "path_cost(cat, [3, 0, 9]) ~= 6 +- 0.01 and path_cost(dog, [3, 0, 9]) > 20", at: 0s}
