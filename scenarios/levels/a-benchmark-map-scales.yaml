name: A Moving AI map lies at its origin, to its scale
duration: 1 tick
world: {map_file: yard.map, origin: [100, 200], tile: 2}
expect:
  - that: path_cost([103, 203], [111, 203]) ~= 2 * 6.8284
  - that: not reachable([103, 203], [107, 203])
