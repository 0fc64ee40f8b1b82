name: Each drawn floor has its own walls
duration: 8s
world:
  floors:
    cellar:
      map: |
        a.#..
        ..#..
        ....u
    attic:
      y: 3
      map: |
        b....
        .####
        ....v
  links:
    ladder: {from: u, to: v, takes: 1s}
actors:
  cat: {position: a, brain: {do: {sequence: [{move_to: b}, idle]}}}
expect:
  - in_order: [cat.position ~= u +- 0.1, cat.position ~= v +- 0.1, cat.arrived]
  - that: cat.position ~= [0.5, 3, 0.5] +- 0.02
  - that: line_of_sight([0.5, 4, 0.5], [4.5, 4, 0.5]) and not line_of_sight([0.5, 1, 0.5], [4.5, 1, 0.5])
