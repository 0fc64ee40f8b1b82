name: A low wall hides a crouch, glass hides nothing, and a drone sees through leaves
tags: sight
duration: 1 ticks
world:
  walls:
    counter: {min: [4, -1], max: [5, 1], height: 1}
    window: {min: [4, 3], max: [4.1, 6], blocks: movement}
    hedge: {min: [4, -6], max: [5, -3], tags: leaves}
actors:
  guard: {position: [0, 0], team: watch, sight: {range: 12}}
  drone: {position: [0, 0], team: watch, sight: {range: 12, ignore: leaves}}
  crouched: {position: [6, 0], eye: 0.6}
  in_a_hat: {position: [6, 0], eye: 0.6, seen_at: 1.1}
  at_the_window: {position: [6, 6]}
  in_the_hedge: {position: [6, -6]}
expect:
  - always: guard.sees(in_a_hat) and guard.sees(at_the_window) and drone.sees(in_the_hedge)
  - never: guard.sees(crouched) or guard.sees(in_the_hedge)
