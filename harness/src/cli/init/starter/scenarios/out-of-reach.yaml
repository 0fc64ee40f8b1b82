name: A guard gives up on a noise in a locked room, and hears none from afar
include: guard.part.yaml
duration: 3s
world:
  map: |
    ################
    #.g..#.n.#...f.#
    ################
actors:
  guard: {type: guard, position: g, patrol: [g]}
script:
  - {at: 1s, noise: {position: n, radius: 20}}
  - {at: 2s, noise: {position: f, radius: 20}}
expect:
  - states: {guard: [patrol, investigate, patrol]}
