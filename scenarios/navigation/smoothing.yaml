name: Smoothing takes out the grid's zigzags and keeps the clearance
duration: 6s
params: {smooth: true, longest: 12.3}
cases:
  - {smooth: true, longest: 12.3}
  - {smooth: false, longest: 12.66}
world:
  map: |
    a...........
    ............
    ............
    ....####....
    ...........b
  navigation: {smooth: $smooth}
actors:
  runner: {position: a}
script:
  - {at: 0s, walk: {actor: runner, to: b}}
expect:
  - that: path_cost(a, b) ~= 12.6569        # 7 straight steps and 4 diagonal, smoothed or not
  - that: runner.route.length <= $longest
    at: 0s
  - always: clearance(runner) >= 0.449
  - eventually: runner.arrived
