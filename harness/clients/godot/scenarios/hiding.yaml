# Try `stakeout explore`. Then set wrong_mask to true, which takes the crates out of the collision
# mask of the guard's ray, and try again.
name: The guard sees only what is in plain view
include: vault.part.yaml
game: {name: godot, with: {wrong_mask: false}}
duration: 2s
params: {spot: [2, 10]}
vary:
  spot: {inside: {min: [1, 1], max: [19, 11]}}
disturb: [noise, doors]
actors:
  guard: {type: guard, position: [6, 6], facing: east, patrol: [[6, 6]]}
  thief: {position: $spot}
invariants:
  - always: guard.state == chase or not guard.sees(thief)
