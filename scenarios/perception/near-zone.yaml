name: A guard senses someone at its shoulder, but not through a wall
tags: sight
duration: 1 ticks
world:
  walls:
    pillar: {min: [-0.2, 0.4], max: [0.2, 0.6]}
actors:
  guard:
    position: [0, 0]
    sight: {range: 10, near: [[1, -1.5], [1, 1.5], [-0.5, 1.5], [-0.5, -1.5]]}
  on_the_left: {position: [0, -1]}
  on_the_right: {position: [0, 1]}
  behind: {position: [-1, 0]}
expect:
  - always: guard.sees(on_the_left)
  - never: guard.sees(on_the_right) or guard.sees(behind)
