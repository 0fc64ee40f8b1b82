name: A door that always shuts too soon is given up on
duration: 20s
world:
  size: [20, 20]
  walls:
    door: {min: [10, 0], max: [11, 3]}
    wall: {min: [10, 3], max: [11, 17]}
actors:
  runner: {position: [3, 1.5]}
script:
  - {at: 0s, walk: {actor: runner, to: [14, 1.5]}}
  - {at: 0.5s, every: 1s, open: door}
  - {at: 1s, every: 1s, close: door}
expect:
  - eventually: runner.arrived
  - that: runner.plans == 5                   # the first, and two for each of two openings
