name: In a passage for one, a whole file backs out
cases: {search: [grid, corners, mesh], hz: [10, 60]}
rate: $hz
duration: 50s
world:
  size: [22, 9]
  navigation: {kind: $search}
  walls:
    north: {min: [7, 0], max: [15, 4]}
    south: {min: [7, 5], max: [15, 9]}
types:
  walker: {solid: true, speed: 1.5, groups: folk}
actors:
  ann: {type: walker, position: [5, 4.5], brain: {do: {sequence: [{name: cross, move_to: {to: [20, 2], within: 0.3}}, idle]}}}
  bob: {type: walker, position: [17, 4.5], brain: {do: {sequence: [{name: cross, move_to: {to: [2, 2], within: 0.3}}, idle]}}}
  cid: {type: walker, position: [3.5, 4.5], brain: {do: {sequence: [{name: cross, move_to: {to: [20, 4.5], within: 0.3}}, idle]}}}
  dot: {type: walker, position: [18.5, 4.5], brain: {do: {sequence: [{name: cross, move_to: {to: [2, 4.5], within: 0.3}}, idle]}}}
  eve: {type: walker, position: [2, 4.5], brain: {do: {sequence: [{name: cross, move_to: {to: [20, 7], within: 0.3}}, idle]}}}
  fay: {type: walker, position: [20, 4.5], brain: {do: {sequence: [{name: cross, move_to: {to: [2, 7], within: 0.3}}, idle]}}}
expect:
  - {pairs: folk, always: "distance(it, other) >= 0.599"}
  - {each: folk, eventually: it.done(cross)}
  - {each: folk, always: "clearance(it) >= 0.299"}
