name: A guard checks a noise behind the wall
duration: 10s
world:
  map: |
    ############
    #.g...#....#
    #.....#..n.#
    #..........#
    ############
actors:
  guard:
    position: g
    patrol: [g]
    hearing: {range: 12}
    brain: ../brains/guard.brain.yaml
script:
  - at: 1s
    noise: {name: bang, position: n, radius: 10}
expect:
  - first: guard.heard(bang)
    at: 1s
  - eventually: distance(guard, n) < 0.1
    until: 5s
  - states: {guard: [patrol, investigate, look_around, patrol]}
