name: A body lands on each corner and on the goal, however long its stride
duration: 8s
rate: $rate
params: {rate: 60, speed: 3}
cases: {rate: [2, 144], speed: [3, 500]}
world:
  map: |
    a.#....
    ..#.#..
    ....#.b
actors:
  runner: {position: a, speed: $speed}
script:
  - {at: 0s, walk: {actor: runner, to: b}}
expect:
  - always: clearance(runner) >= 0.449
  - count: runner.arrived
    exactly: 1
  - that: runner.position ~= b +- 0.011 and runner.travelled <= path_cost(a, b) + 0.001
