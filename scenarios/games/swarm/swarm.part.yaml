# A yard with cover between the gates in the west and the survivor in the east.
budget: {sensors: 4, candidates: 128, rays: 24, steps: 192}
types:
  pursuer:
    team: swarm
    groups: swarm
    speed: 4
    sight: {range: 30, fov: 360, groups: survivors, fresh: 5s}
    separation: {distance: 0.8, neighbours: 8}
    brain: pursuer.brain.yaml
    params: {rally: [30, 12]}
world:
  size: [40, 24]
  walls:
    barricade: {min: [18, 7], max: [20, 17]}
    north_crates: {min: [26, 3], max: [28, 6]}
    south_crates: {min: [26, 18], max: [28, 21]}
invariants:
  - always: used.sensors <= 4 and used.candidates <= 128 and used.rays <= 24 and used.steps <= 192
  - always: count(swarm, clearance(it) < 0.299) == 0
