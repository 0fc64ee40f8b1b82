name: A guard that is shut in between two doors searches where it is, and stays there
tags: [guard, sight, routes]
duration: 5s
world:
  size: [16, 4]
  walls:
    behind: {min: [4, 0], max: [4.2, 4], open: true}
    ahead: {min: [10, 0], max: [10.2, 4], open: true}
actors:
  # harmless: the range covers the level already
  guard: {position: [2.5, 2.5], sight: {range: 12}, brain: guard.brain.yaml}
  thief: {position: [12.5, 2.5]}
script:
  - {at: 1.5s, close: behind}
  - {at: 1.5s, close: ahead}
expect:
  - states: {guard: [patrol, pursue, last_seen, search, return, patrol]}
  - {count: guard.failed(no_route), exactly: 2}
  - {unchanged: guard.position, from: 1.5s}
