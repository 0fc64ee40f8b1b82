name: Those who stand idle make way, in a door and on the goal
duration: 20s
world:
  size: [16, 8]
  walls:
    north: {min: [7, 0], max: [9, 4]}
    south: {min: [7, 5], max: [9, 8]}
types:
  walker: {solid: true, speed: 1.5, groups: folk}
actors:
  ann: {type: walker, position: [2, 4.5], brain: {do: {sequence: [{name: cross, move_to: {to: [14, 4.5], within: 0.01}}, idle]}}}
  porter: {type: walker, position: [8, 4.5]}
  squatter: {type: walker, position: [14, 4.5]}
  bystander: {type: walker, position: [4.5, 4.5]}
expect:
  - {pairs: folk, always: "distance(it, other) >= 0.599"}
  - {eventually: ann.done(cross), within: 14s}
  - {that: bystander.travelled == 0, note: in the open she walks round}
