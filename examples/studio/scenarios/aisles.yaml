name: A route goes south first when a tomb blocks the way east
duration: 5s
world:
  size: [10, 10]
  walls: {tomb: {min: [4, 0], max: [6, 4]}}
actors:
  mourner: {position: [1, 1]}
script:
  - {at: 0s, walk: {actor: mourner, to: [8, 7]}}
expect:
  - route: {mourner: [[1, 1], [1, 7], [8, 7]]}
  - that: path_cost([1, 1], [8, 7]) ~= 13
  - that: mourner.position ~= [8, 7] +- 0.02
