name: Three sentries with two visits a tick between them each get two turns in three
tags: [sight, budget]
duration: 29 ticks
budget: {sensors: 2}
actors:
  sentries: {count: 3, position: [0, 0], sight: {range: 10}}
  thief: {position: [5, 0]}
expect:
  - each: sentries
    count: not it.sees_now(thief)
    exactly: 10
