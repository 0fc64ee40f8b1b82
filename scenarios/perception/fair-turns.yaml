name: Ten sentries share three visits a tick, even as one is replaced
tags: [sight, budget]
duration: 1s
budget: {sensors: 3}
actors:
  sentries: {count: 10, position: [0, 0], sight: {range: 10}}
  thief: {position: [5, 0]}
script:
  - at: 0.5s
    despawn: sentries[4]
  - {at: 0.5s, spawn: sentries}
expect:
  - always: used.sensors == 3
  - each: sentries
    always: it.waited < 4 ticks              # ten sensors at three a tick
  - that: all(sentries, it.sees(thief))
