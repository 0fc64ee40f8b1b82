name: A chaser that has gone round a wall by the time its route comes asks again
duration: 14s
budget: {steps: 1}
world:
  map: |
    b.....#...#...#...#.
    ####..#.#.#.#.#.#.#.
    a.......#...#...#..c
actors:
  hound:
    position: a
    speed: 5
    sight: {range: 40, fov: 360, through_walls: true}
    brain: {do: {chase: target}}
  hare: {position: b}
script:
  - {at: 0.5s, teleport: {actor: hare, to: c}}
expect:
  - never: hound.failed(chase)
  - that: distance(hound, hare) <= 1
