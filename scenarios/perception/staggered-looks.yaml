name: Sentries that look five times a second take turns
tags: [sight, budget]
duration: 1s
actors:
  sentries: {count: 12, position: [0, 0], sight: {range: 10, every: 0.2s}}
  thief: {position: [5, 0]}
expect:
  - always: all(sentries, it.sees(thief))
    from: 11 ticks
  - that: total.rays == 5 * 12
    at: 59 ticks
  - always: used.rays <= 4
