generate: [here, ring: {around: self, radius: 1, count: 4}]
tests:
  - test: navigable
  - {test: distance, keep: [0, 5], score: {range: [0, 5], curve: {power: 2}}}
