name: Only a door that closes across the route makes it plan again
duration: 10s
world:
  map: |
    ...#...#...
    a..D...E..b
    ...#...#...
    ...#...#...
    ...F.......
  legend: {D: {wall: first}, E: {wall: second}, F: {wall: aside}}
actors:
  runner: {position: a, speed: 2}
script:
  - {at: 0s, open: first}
  - {at: 0s, open: second}
  - {at: 0s, open: aside}
  - {at: 0s, walk: {actor: runner, to: b}}
  - {at: 0.5s, close: aside}                # off the route
  - {at: 2.2s, close: first}                # behind the runner
  - {at: 2.5s, close: second}               # ahead of it
expect:
  - first: runner.plans == 2
    at: 2.5s
  - eventually: runner.z > 4
  - that: runner.position ~= b +- 0.011 and runner.plans == 2
