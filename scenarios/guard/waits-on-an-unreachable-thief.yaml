name: A guard that sees a thief behind glass tries again once a second
tags: [guard, sight, routes]
duration: 4s
world:
  size: [12, 4]
  walls:
    glass: {min: [6, 0], max: [6.1, 4], blocks: movement}
actors:
  # harmless: the range covers the level already
  guard: {position: [2.5, 2.5], sight: {range: 10}, brain: guard.brain.yaml}
  thief: {position: [9.5, 2.5]}
expect:
  - count: guard.failed(no_route)
    per: 1s
    at_most: 1
  - count: guard.failed(no_route)
    at_least: 3
  - that: guard.travelled == 0
