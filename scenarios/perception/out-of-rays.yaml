name: With no rays a guard holds its fire, but still loses what leaves its cone
tags: [sight, budget]
duration: 2s
actors:
  guard: {position: [0, 0], sight: {range: 10}}
  stays: {position: [5, 1]}
  leaves: {position: [5, -1]}
script:
  - {at: 1s, budget: {rays: 0}}
  - {at: 1.1s, teleport: {actor: leaves, to: [-5, 0]}}
expect:
  - first: not guard.sees_now(stays)
    at: 1s
  - first: guard.lost(leaves)
    at: 1.1s
  - first: guard.lost(stays)                 # the look of tick 59 is fresh for 15 ticks
    at: 75 ticks
  - that: guard.knows(stays) and total.deferred > 0
