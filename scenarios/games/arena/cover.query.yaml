# The nearest place that the target can't see, and that is not at its feet.
generate:
  - here
  - grid: {around: self, extent: 4, spacing: 1}
tests:
  - test: navigable
  - {test: distance, to: target, keep: {at_least: 3}}
  - {test: line_of_sight, to: target, keep: false}
  - {test: path_cost, score: {range: [0, 12], curve: falling}}
