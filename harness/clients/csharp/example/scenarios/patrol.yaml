name: The guard walks its beat at any rate, and misses a thief behind the crates
game: vault
include: guard.part.yaml
duration: 4s
rate: $hz
cases: {hz: [30, 60]}
world:
  walls:
    crates: {min: [5, -1], max: [6, 1], height: 2}
actors:
  guard: {type: guard, position: [0, 0], patrol: [[3, 0], [0, 0]]}
  thief: {position: [7, 0]}
expect:
  - never: guard.sees(thief)
  - {that: "guard.position ~= [3, 0] +- 0.1", at: 2s}
  - that: guard.x < 0.2 and guard.facing == west
