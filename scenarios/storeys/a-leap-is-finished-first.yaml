name: One who changes its mind in the air lands, and goes on from there
duration: 6s
world:
  floors:
    near: {min: [0, 0], max: [4, 4], y: 4}
    far: {min: [10, 0], max: [20, 4], y: 4}
  links:
    leap: {from: [3, 4, 2], to: [11, 4, 2], takes: 2s}
actors:
  cat:
    position: [2, 4, 2]
    brain:
      states: {run: {do: {move_to: [19, 4, 2]}}, stroll: {do: {sequence: [{follow: [[13, 2], [18, 2]]}, idle]}}}
      transitions: [{from: run, to: stroll, after: 0.8s}]
expect:
  - {always: cat.x >= 11, from: 2.4s}
  - that: cat.position ~= [18, 4, 2] +- 0.02
