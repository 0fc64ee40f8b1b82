name: A wall's outline that doubles back along the edge of the cells still blocks the way
duration: 1 ticks
world:
  size: [8, 6]
  walls:
    fence: {polygon: [[0, 2], [1, 3], [8, 3], [0, 3]]}
expect:
  - that: not reachable([5.5, 1.5], [5.5, 5.5])
