name: A steered body slides along a wall that its route does not know, at any speed
duration: 1s
params: {pace: 3}
cases: {pace: [12, 6000]}
world:
  size: [20, 20]
  walls:
    rail: {min: [5, 0], max: [5.01, 20], unmapped: true}
actors:
  runner: {position: [1.5, 1.5], speed: $pace}
script:
  - {at: 0s, walk: {actor: runner, to: [10.5, 10.5]}}
expect:
  - always: runner.x <= 4.7
  - that: runner.x ~= 4.7 and runner.z > 7
