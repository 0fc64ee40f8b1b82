name: Each of two guards answers only what it can hear
tags: [guard, hearing]
include: warehouse.part.yaml
duration: 12s
actors:
  near_eared: {type: guard, position: a, hearing: {range: 6, categories: [footstep, impact]}}
  # harmless: the range covers the level already
  far_eared: {type: guard, position: d, hearing: {range: 20, categories: impact}}
script:
  - {at: 1s, noise: {name: step, position: [5.5, 4.5], radius: 16, category: footstep}}
  - {at: 2s, noise: {name: crash, position: n, radius: 16, category: impact}}
expect:
  - first: near_eared.entered(investigate)
    at: 1s
  - first: far_eared.entered(investigate)
    at: 2s
  - never: far_eared.heard(step) or near_eared.heard(crash)
  - eventually: far_eared.position ~= n +- 0.02
  - states: {near_eared: [patrol, investigate, look_around, return, patrol]}
