# A patch of the yard sets off a trap. No wall, range or behaviour marks it, so steering can't help.
duration: 0s
params: {spot: [1, 1]}
vary:
  spot: {inside: {min: [0, 0], max: [20, 20]}}
world: {size: [20, 20]}
actors:
  guard: {position: [2, 2], sight: {range: 10}}
  thief: {position: $spot}
invariants:
  - never: (distance(thief, [13.3, 6.7]) < 0.6) == true
