name: The guard sees over a low crate and through glass, but not past a pillar or behind itself
game: gallery
include: guard.part.yaml
duration: 0s
world:
  walls:
    crate: {min: [2, -0.5], max: [3, 0.5], height: 1}
    glass: {min: [3, 2], max: [3.1, 4], blocks: movement}
    pillar: {polygon: [[3, -2], [4, -3], [3, -4], [2, -3]]}
actors:
  guard: {type: guard, position: [0, 0]}
  over: {position: [6, 0]}
  through: {position: [6, 6]}
  past: {position: [6, -6]}
  behind: {position: [-2, 0]}
  far: {position: [10.1, 0]}
expect:
  - that: guard.sees(over) and guard.sees(through)
  - never: guard.sees(past) or guard.sees(behind) or guard.sees(far)
