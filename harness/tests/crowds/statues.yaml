name: A route and a given line both lead round a row of statues
duration: 14s
world: {size: [16, 10]}
types:
  walker: {solid: true, speed: 1.5, groups: folk}
actors:
  ann: {type: walker, position: [2, 3], brain: {do: {sequence: [{name: cross, move_to: {to: [14, 3], within: 0.01}}, idle]}}}
  cart: {type: walker, position: [2, 8], brain: {do: {sequence: [{name: cross, follow: [[2, 8], [13, 8], [13, 6]]}, idle]}}}
  statue0: {type: walker, speed: 0, position: [8, 2.3]}
  statue1: {type: walker, speed: 0, position: [8, 3]}
  statue2: {type: walker, speed: 0, position: [8, 3.7]}
  statue3: {type: walker, speed: 0, position: [7, 8]}
expect:
  - {pairs: folk, always: "distance(it, other) >= 0.599"}
  - eventually: ann.done(cross)
  - eventually: cart.done(cross)
  - that: cart.position ~= [13, 6] +- 0.011
