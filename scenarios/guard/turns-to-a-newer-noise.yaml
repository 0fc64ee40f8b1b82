name: A second noise draws the guard from the first
tags: [guard, hearing]
include: warehouse.part.yaml
duration: 6s
actors:
  guard: {type: guard, position: a}
script:
  - {at: 1s, noise: {name: far_off, position: n, radius: 16}}
  - {at: 2s, noise: {name: close_by, position: d, radius: 16}}
expect:
  - that: guard.cancelled(move_to) and guard.route.end ~= d
    at: 2s
  - whenever: guard.entered(look_around)
    then: guard.position ~= d +- 0.02
  - never: guard.x > 12
    note: it should not go on to the store room
