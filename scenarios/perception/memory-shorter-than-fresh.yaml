name: A short memory ends on time, even while the last look is fresh
duration: 2s
actors:
  guard: {position: [0, 0], sight: {range: 10, memory: 0.1s}}
  thief: {position: [5, 0]}
script:
  - {at: 1s, budget: {sensors: 0}}
expect:
  - {first: guard.lost(thief) and guard.forgot(thief), at: 65 ticks, note: the last look was in tick 59}
