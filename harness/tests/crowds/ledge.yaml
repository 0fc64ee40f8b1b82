name: Nobody is pushed off a bridge
duration: 40s
world:
  floors:
    west: {min: [0, 0], max: [6, 8], y: 3}
    bridge: {min: [6, 3], max: [14, 5], y: 3}
    east: {min: [14, 0], max: [20, 8], y: 3}
regions:
  left: {min: [1, 1], max: [5, 7]}
  right: {min: [15, 1], max: [19, 7]}
types:
  walker: {solid: true, speed: 1.5, groups: folk}
actors:
  eastward: {type: walker, count: 5, position: left, brain: {do: {sequence: [{name: cross, move_to: {to: [17, 3, 4], within: 1.5}}, idle]}}}
  westward: {type: walker, count: 5, position: right, brain: {do: {sequence: [{name: cross, move_to: {to: [3, 3, 4], within: 1.5}}, idle]}}}
expect:
  - {pairs: folk, always: "distance(it, other) >= 0.599"}
  - {each: folk, eventually: it.done(cross)}
  - {each: folk, always: it.y ~= 3 +- 0.05 and (abs(it.x - 10) > 4 or abs(it.z - 4) < 0.8)}
