name: A gap is used only if a cell fits in it
duration: 1 ticks
params: {cell: 1, fits: false}
cases:
  - {cell: 1, fits: false}                  # both walls overlap the cells round the gap
  - {cell: 0.2, fits: true}                 # centres at 3.9 and 4.1 are 0.5 m from the nearer wall
world:
  size: [10, 8]
  navigation: {cell: $cell}
  walls:
    upper: {min: [5, 0], max: [5.1, 3.4]}
    lower: {min: [5, 4.6], max: [5.1, 8]}
expect:
  - that: reachable([1.5, 1.5], [8.5, 1.5]) == $fits
