name: An end that is too near a wall is joined to the walkable ground on its own side
duration: 8s
params: {kind: grid}
cases: {kind: [grid, corners]}
world:
  size: [10, 8]
  navigation: {kind: $kind}
  walls:
    fence: {min: [4.48, 0], max: [4.52, 6]}
actors:
  runner: {position: [4.15, 1.5]}
script:
  - {at: 0s, walk: {actor: runner, to: [4.85, 1.5]}}
expect:
  - eventually: runner.z > 6
  - always: reachable(runner, [4.85, 1.5]) and not reachable(runner, [4.5, 1.5])
  - always: clearance(runner) >= 0.329
  - that: runner.position ~= [4.85, 1.5] +- 0.011
