name: A route goes round a marsh until it dries
duration: 10s
world:
  size: [13, 9]
  terrain:
    marsh: {min: [4, 0], max: [9, 6], cost: 5}
regions:
  wet: {min: [4.05, 0], max: [8.95, 5.95]}
places: {west: [1.5, 2.5], east: [11.5, 2.5]}
actors:
  runner: {position: west}
script:
  - {at: 0s, walk: {actor: runner, to: east}}
  - {at: 6s, set: {terrain: marsh, cost: 1}}
  - {at: 6s, walk: {actor: runner, to: west}}
expect:
  - never: runner.inside(wet)
    until: 6s
  - route: {runner: [[11.5, 2.5], [1.5, 2.5]]}
    from: 6s
  - count: runner.arrived
    exactly: 2
