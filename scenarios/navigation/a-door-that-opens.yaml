name: A door that opens is taken if it shortens the way, and no other causes a plan
duration: 6s
cases: {kind: [grid, corners], steps: [30, 1000]}
budget: {steps: $steps}
world:
  navigation: {kind: $kind}
  map: |
    .....#....
    .a...D..b.
    .....#....
    .....####.
    .....C.#..
    .....###..
    .....#....
    .....#....
    .....#....
    .....#....
    ..........
    ..........
  legend: {D: {wall: door}, C: {wall: closet}}
actors:
  runner: {position: a, speed: 2}
script:
  - {at: 0s, walk: {actor: runner, to: b}}
  - {at: 0.5s, open: closet}
  - {at: 1s, open: door}
expect:
  - {that: runner.plans == 1, at: 0.9s}
  - {always: runner.speed > 0, from: 0.9s, until: 2s}
  - always: runner.z < 6
  - that: runner.position ~= b +- 0.011 and runner.plans == 2
