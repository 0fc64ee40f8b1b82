name: With no prey in sight, a pursuer waits three metres from the rally point
duration: 3s
world: {size: [12, 4]}
actors:
  pursuer: {position: [1.5, 1.5], brain: pursuer.brain.yaml, params: {rally: [10.5, 1.5]}}
expect:
  - always: pursuer.active(advance)
  - that: distance(pursuer, [10.5, 1.5]) ~= 3 +- 0.06
