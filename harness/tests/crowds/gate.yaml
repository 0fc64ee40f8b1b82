name: Two streams share a gate
cases: {s: [1, 2, 3], search: [grid, mesh]}
seed: $s
duration: 60s
world:
  size: [24, 14]
  navigation: {kind: $search}
  walls:
    north: {min: [11.5, 0], max: [12.5, 6]}
    south: {min: [11.5, 8], max: [12.5, 14]}
regions:
  left: {min: [3, 3], max: [9, 11]}
  right: {min: [15, 3], max: [21, 11]}
types:
  walker: {solid: true, speed: 1.5, groups: folk}
actors:
  eastward: {type: walker, count: 15, position: left, brain: {do: {sequence: [{name: cross, move_to: {to: [20, 7], within: 3}}, idle]}}}
  westward: {type: walker, count: 15, position: right, brain: {do: {sequence: [{name: cross, move_to: {to: [4, 7], within: 3}}, idle]}}}
expect:
  - {pairs: folk, always: "distance(it, other) >= 0.599"}
  - {each: folk, eventually: it.done(cross)}
