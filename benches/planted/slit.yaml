# Two walls that should meet are 2 cm apart.
duration: 0s
params: {spot: [15, 3]}
vary:
  spot: {inside: {min: [12, 0], max: [24, 24]}}
world:
  size: [24, 24]
  walls:
    north: {min: [11, 0], max: [11.05, 9]}
    south: {min: [11, 9.02], max: [11.05, 24]}
actors:
  guard: {position: [3, 11], sight: {range: 30}}
  thief: {position: $spot}
invariants:
  - never: guard.sees(thief)
