name: A hunter waits downwind of its prey
duration: 0s
params: {wind: 0, spot: [0, 0]}
cases:
  - {wind: 0, spot: [13, 10]}
  - {wind: 90, spot: [10, 13]}
actors:
  hunter: {position: [2, 2]}
  deer: {position: [10, 10]}
queries:
  hide:
    generate: {ring: {around: target, radius: 3, count: 8}}
    tests: {test: downwind, to: target, wind: $wind, score: {range: [0, 3]}}
expect:
  - that: best(hide, hunter, deer) ~= $spot
