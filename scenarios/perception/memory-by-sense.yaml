name: A track lasts until its last sense lets go
tags: memory
duration: 4s
actors:
  guard: {position: [0, 0], sight: {range: 10, memory: 1s}, hearing: {range: 10, memory: 2s}}
  thief: {position: [5, 0]}
script:
  - {at: 0.5s, noise: {by: thief, position: [0, 5], radius: 10}}
  - {at: 1s, teleport: {actor: thief, to: [-5, 0]}}
expect:
  - always: guard.last_known(thief) == [5, 0]
    until: guard.forgot(thief)
    note: sight wins over a noise of the same tick, so the thrown stone fools nobody
  - first: guard.forgot(thief, sight)        # last seen at tick 59
    at: 119 ticks
  - first: guard.forgot(thief)
    at: 2.5s
