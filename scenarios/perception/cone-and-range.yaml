name: A thief who crosses the view is seen from one edge of the cone to the other
tags: sight
duration: 4s
actors:
  guard: {position: [0, 0], facing: east, sight: {range: 10, fov: 90}}
  thief: {position: [4, -6]}
  far_off: {position: [10.1, 0]}
script:
  - {at: 0s, move: {actor: thief, to: [4, 6], speed: 4}}
expect:
  - first: guard.noticed(thief)              # at [4, -4], on the edge, which counts as inside
    at: 0.5s
  - first: guard.lost(thief)                 # the tick after [4, 4]
    at: 151 ticks
  - that: guard.last_known(thief) ~= [4, 4]
  - never: guard.knows(far_off)
