# What flat.tscn should give, at 32 pixels a metre.
world:
  walls:
    # 2 by 1 m, given a quarter turn and doubled, about (1 + 2 × 2, 0).
    north_wall: {min: [4, -2], max: [6, 2], tags: ["door"]}
    # A plain Node above it breaks the chain of transforms. An actor has the name walker.
    walker_2: {polygon: [[0, 3], [2, 3], [2, 3.5], [0.5, 3.5], [0.5, 5], [0, 5]]}
    # Eight sides keep within 1 cm of a circle of 0.1 m.
    wall_3_posts_round: {polygon: [[10.1, 5], [10.071, 5.071], [10, 5.1], [9.929, 5.071], [9.9, 5], [9.929, 4.929], [10, 4.9], [10.071, 4.929]]}
    # The same circle about (10, 6.5) and (10, 7.5).
    wall_3_posts_long: {polygon: [[9.9, 6.5], [9.929, 6.429], [10, 6.4], [10.071, 6.429], [10.1, 6.5], [10.1, 7.5], [10.071, 7.571], [10, 7.6], [9.929, 7.571], [9.9, 7.5]]}
    # (±1, ±0.5) turned by the angle whose cosine is 0.8 and sine 0.6.
    glass: {polygon: [[9.5, 9], [11.1, 10.2], [10.5, 11], [8.9, 9.8]], blocks: movement, open: true}
    # A block of 3 by 2 tiles with one more below it, from z = 8.
    tiles: {min: [0, 8], max: [3, 10]}
    tiles_2: {min: [0, 10], max: [1, 11]}
    # A wedge, and the same transposed and then flipped from left to right.
    tiles_3: {polygon: [[5, 8], [6, 8], [5, 8.5]]}
    tiles_4: {polygon: [[8, 8], [8, 9], [7.5, 8]]}
