# The place out of the target's sight that is quickest to walk to.
generate: {grid: {extent: 4}}
tests:
  - navigable
  - {test: line_of_sight, to: target, keep: false}
  - {test: path_cost, score: {range: [0, 20], curve: falling}}
