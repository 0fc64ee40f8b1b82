name: A guard checks a noise behind the wall
include: guard.part.yaml
duration: 10s
world:
  map: |
    ############
    #.g...#....#
    #.....#..n.#
    #..........#
    ############
actors:
  guard: {type: guard, position: g, patrol: [g]}
script:
  - at: 1s
    noise: {name: bang, position: n, radius: 10}
expect:
  - first: guard.heard(bang)
    at: 1s
  - eventually: distance(guard, n) < 0.1
    until: 5s
  - {whenever: guard.entered(look_around), then: guard.state == patrol, within: 3s}
  - states: {guard: [patrol, investigate, look_around, patrol]}
