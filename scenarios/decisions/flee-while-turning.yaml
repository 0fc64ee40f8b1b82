name: flee finds the way out of a long corridor, whichever way the body turns meanwhile
duration: 40 ticks
cases: {facing: [[-0.891, 0.454], [0, 1], [1, 0], [-1, 0], [-0.5, -0.866]], distance: [20, 100]}
world:
  size: [120, 3]
  navigation: {kind: corners}
  walls:
    north: {min: [0, 0], max: [120, 1]}
    south: {min: [0, 2], max: [120, 3]}
actors:
  coward:
    position: [2.5, 1.5]
    facing: $facing
    params: {far: $distance}
    brain: {params: {far: 1}, do: {all: [{flee: {from: self, distance: $far}}, {look_around: 1s}]}}
expect:
  - never: coward.failed(flee)
  - that: coward.x > 2.5
