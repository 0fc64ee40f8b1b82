name: Corner search turns just outside the grown corners of boxes and polygons
duration: 8s
world:
  size: [20, 12]
  navigation: {kind: corners}
  walls:
    crate: {min: [4, 0], max: [6, 6]}
    diamond: {polygon: [[13, 5], [17, 9], [13, 13], [9, 9]]}
actors:
  runner: {position: [1, 1]}
script:
  - {at: 0s, walk: {actor: runner, to: [18.5, 7]}}
expect:
  # 0.45 + 0.08 m from each side of the crate, and √2 times that from the diamond's tip
  - route: {runner: [[1, 1], [3.47, 6.53], [6.53, 6.53], [13, 4.25], [18.5, 7]]}
  - always: clearance(runner) >= 0.45
    until: runner.arrived
