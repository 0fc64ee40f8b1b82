name: Each generator offers its own points
duration: 1 ticks
world:
  origin: [-20, -20]
  size: [40, 40]
  walls:
    pillar: {min: [4, -1], max: [5, 1]}
places: {prize: [20, 20], well: [-3, 8], barn: [8, -3]}
params:
  near_prize: {test: distance, to: prize, score: {range: [0, 100], curve: falling}}
queries:
  here: {generate: here, tests: $near_prize}
  grid: {generate: {grid: {extent: 3, spacing: 2}}, tests: $near_prize}
  ring: {generate: {ring: {around: well, radius: 2, count: 4}}, tests: $near_prize}
  donut: {generate: {donut: {inner: 1, outer: 5, rings: 3, count: 8}}, tests: $near_prize}
  cone: {generate: {cone: {fan: 60, range: 4}}, tests: $near_prize}
  points: {generate: {points: [barn, well, [1, 1]]}, tests: $near_prize}
  known: {generate: known, tests: $near_prize}
  posts: {generate: {posts: {fan: 90, range: 10, depth: 12}}, tests: $near_prize}
actors:
  scout: {position: [0, 0], sight: {range: 10, fov: 360}}
  seen: {position: [0, 6]}
  unseen: {position: [15, 15]}
expect:
  - that: best(here, scout) == [0, 0]
  - that: best(grid, scout) == [3, 3]
  - that: best(ring, scout) == [-1, 8]
  - that: best(donut, scout) ~= [3.536, 3.536]
  - that: best(cone, scout) ~= [3.464, 2]
  - {that: "best(points, scout) == barn", note: "the barn and the well tie, and the barn is first"}
  - that: best(known, scout) == seen.position
  - that: best(posts, scout) ~= [4, 1]
