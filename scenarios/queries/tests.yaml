name: Near as the crow flies is not near on foot
duration: 1 ticks
world:
  map: |
    .........
    ..s#a....
    ...#.....
    ...#.....
    ..b#.....
    ...######
    .........
params:
  spots: {points: [a, b]}
queries:
  nearest:
    generate: $spots
    tests: {test: distance, score: {range: [0, 20], curve: falling}}
  quickest:
    generate: $spots
    tests: {test: path_cost, score: {range: [0, 20], curve: falling}}
  ahead:
    generate: $spots
    tests: {test: angle, score: {range: [0, 180], curve: falling}}
  roomy:
    generate: {grid: {extent: 6}}
    tests:
      - navigable
      - {test: clearance, keep: {at_least: 1.5}}
      - {test: distance, score: {range: [0, 20], curve: falling}}
  behind_the_target:
    generate: $spots
    tests: {test: distance, to: target, score: {range: [0, 20]}}
actors:
  scout: {position: s, facing: south}
expect:
  - that: best(nearest, scout) == a
  - {that: "best(quickest, scout) == b", note: "3 steps to b, and 4 round the wall to a"}
  - that: best(ahead, scout) == b
  - that: best(roomy, scout) == [1.5, 1.5]
  - {that: "best(behind_the_target, scout) == none", note: a test with no target rejects every point}
