# What solid.tscn should give. A hull starts at its most westerly corner.
world:
  walls:
    # (±1, ±0.5) turned to the left by the angle whose cosine is 0.8 and sine 0.6, about (10, 0).
    yard_shed: {polygon: [[8.9, 0.2], [10.5, -1], [11.1, -0.2], [9.5, 1]], height: 3}
    yard_post: {polygon: [[9.9, 5], [9.929, 4.929], [10, 4.9], [10.071, 4.929], [10.1, 5], [10.071, 5.071], [10, 5.1], [9.929, 5.071]], height: 2}
    # The same cylinder, lying from west to east.
    yard_log: {min: [9, 6.9], max: [11, 7.1], height: 0.2}
    yard_ball: {polygon: [[9.9, 8], [9.929, 7.929], [10, 7.9], [10.071, 7.929], [10.1, 8], [10.071, 8.071], [10, 8.1], [9.929, 8.071]], height: 0.2}
    yard_bollard: {polygon: [[9.9, 9], [9.929, 8.929], [10, 8.9], [10.071, 8.929], [10.1, 9], [10.071, 9.071], [10, 9.1], [9.929, 9.071]], height: 1}
    yard_ramp: {min: [15, 0], max: [17, 1], height: 1}
    yard_nook: {polygon: [[0, 0], [2, 0], [1, 1], [2, 2], [0, 2]], height: 1}
    tür: {min: [-5.5, -2], max: [-4.5, 2], height: 2}
    # A cube of 1 m on the floor of cell (1, 0, 3). Cells are 2 m across.
    grid: {min: [2.5, 6.5], max: [3.5, 7.5], height: 1}
