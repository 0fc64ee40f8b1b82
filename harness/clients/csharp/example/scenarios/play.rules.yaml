actors:
  guard: {sight: {range: 8, fov: 110}}
expect:
  - {whenever: guard.noticed(player), then: guard.state == chase, within: 0.1s}
  - never: guard.did(grab) and distance(guard, player) > 1.1
  - always: guard.speed <= 3.1
