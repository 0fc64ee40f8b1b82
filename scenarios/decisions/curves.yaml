name: Each curve shapes a reading, and factors meet in their geometric mean
duration: 1 ticks
actors:
  sim:
    position: [0, 0]
    brain:
      facts: {x: 0.25}
      do:
        utility:
          - {name: rising, score: {of: x}, wait: 1s}
          - {name: falling, score: {of: x, curve: falling}, wait: 1s}
          - {name: power, score: {of: x, curve: {power: 2}}, wait: 1s}
          - {name: logistic, score: {of: x, curve: {logistic: {steepness: 4, middle: 0.5}}}, wait: 1s}
          - {name: bell, score: {of: x, curve: {bell: {middle: 0.5, width: 0.5}}}, wait: 1s}
          - {name: step, score: {of: x, curve: {step: 0.25}}, wait: 1s}
          - {name: points, score: {of: x, curve: {points: [[0, 1], [0.5, 0.2], [1, 1]]}}, wait: 1s}
          - {name: ranged, score: {of: x, range: [0.2, 0.3]}, wait: 1s}
          - {name: weighted, score: {of: x, weight: 0.4}, wait: 1s}
          - {name: mean, score: [{of: x}, {of: x > 0}], wait: 1s}
          - {name: vetoed, score: [{of: x}, {of: x > 1}], wait: 1s}
expect:
  - that: sim.score(rising) == 0.25 and sim.score(falling) == 0.75 and sim.score(power) == 0.0625
  - that: sim.score(logistic) ~= 0.269 and sim.score(bell) ~= 0.5 and sim.score(points) ~= 0.6
  - that: sim.score(ranged) ~= 0.5 and sim.score(weighted) ~= 0.7
  - that: sim.score(mean) == 0.5 and sim.score(vetoed) == 0
  - that: sim.score(step) == 1 and sim.active(step)
