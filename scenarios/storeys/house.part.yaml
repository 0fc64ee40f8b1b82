# A gallery along the north side of a hall, 3 m up. The stairs are 5 m long: 4 m along and 3 m up.
world:
  floors:
    hall: {min: [0, 0], max: [16, 12]}
    gallery: {min: [0, 0], max: [16, 4], y: 3}
  ramps:
    stairs: {from: [14, 0, 8], to: [14, 3, 4], width: 2}
