name: A floor blocks sight and sound, and nobody is pushed through it
include: house.part.yaml
duration: 1s
types:
  guard: {sight: {range: 20, fov: 360}, hearing: {range: 20, occlusion: 0}, separation: {distance: 4}}
actors:
  below: {type: guard, position: [4, 0, 1]}
  beside: {type: guard, position: [10, 3, 1]}
  above: {type: guard, position: [4.2, 3, 1]}
script:
  - {at: 0.5s, noise: {name: step, position: [7, 3, 1], radius: 10}}
expect:
  - never: below.sees(above) or below.heard(step)
  - eventually: beside.sees(above) and beside.heard(step)
  - always: below.travelled == 0
  - that: not line_of_sight([3, 3, 2], [10, 1.5, 2]) and line_of_sight([3, 3, 2], [10, 4.5, 2])
