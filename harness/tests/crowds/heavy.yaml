name: A heavy body keeps its limit round corners, along a line and when it is cancelled
cases: {hz: [20, 60]}
rate: $hz
duration: 25s
world:
  size: [20, 20]
  walls: {block: {min: [8, 0], max: [10, 9]}}
types:
  cart: {speed: 4, acceleration: 2, groups: carts}
actors:
  router: {type: cart, position: [2, 2], brain: {do: {sequence: [{name: cross, move_to: {to: [16, 2], within: 0.01}}, idle]}}}
  railed: {type: cart, position: [2, 12], brain: {do: {sequence: [{name: cross, follow: [[2, 12], [12, 12], [12, 14], [12, 13]]}, idle]}}}
  quitter: {type: cart, position: [1, 18], brain: {do: {sequence: [{name: cross, timeout: 2s, optional: true, move_to: [19, 18]}, idle]}}}
expect:
  - {each: carts, eventually: it.done(cross)}
  - always: clearance(router) > 0.301
  - that: max(carts, it.speed) == 0
  - that: router.position ~= [16, 2] +- 0.03 and railed.position ~= [12, 13] +- 0.03
  - {that: "quitter.x ~= 9 +- 0.1", note: 4 m to reach full speed and 4 m to stop}
