name: What is already seen is kept out to lose_range
tags: sight
duration: 5s
actors:
  guard: {position: [0, 0], sight: {range: 6, lose_range: 8}}
  thief: {position: [7, 0]}
script:
  - {at: 0s, move: {actor: thief, to: [[5, 0], [9, 0], [7, 0]], speed: 2}}
expect:
  - first: guard.sees(thief)                 # 6 m
    at: 0.5s
  - first: guard.lost(thief)                 # just past 8 m
    at: 151 ticks
  - never: guard.sees(thief)
    from: 151 ticks
    note: back at 7 m it is outside the range for noticing
