name: Those whom a crowd pushes off their route plan again
duration: 25s
cases: {kind: [grid, corners], task: [{move_to: {to: [32, 10.5], within: 5}}, {chase: [36, 10]}]}
world:
  size: [40, 21]
  navigation: {kind: $kind}
  walls: {north: {min: [12, 0], max: [13, 10]}, south: {min: [12, 11], max: [13, 21]}}
regions: {pen: {min: [2, 5], max: [9, 16]}}
actors:
  mob:
    count: 40
    position: pen
    separation: {distance: 1}
    brain: {do: {sequence: [$task, idle]}}
expect:
  - that: count(mob, it.x > 13) == 40
