name: One who is sent over a stairwell goes as near as it can
duration: 8s
world:
  floors:
    hall: {min: [0, 0], max: [14, 10]}
    landing: {min: [10, 2], max: [12, 6], y: 1.5}
    loft: {min: [0, 0], max: [14, 10], y: 3, holes: [{min: [6, 2], max: [12, 6]}]}
  ramps:
    lower: {from: [6, 0, 3], to: [10, 1.5, 3], width: 2}
    upper: {from: [10, 1.5, 5], to: [6, 3, 5], width: 2}
actors:
  cat: {position: [1, 3, 1], brain: {do: {sequence: [{move_to: {to: [9, 3, 3], nearest: true}}, idle]}}}
expect:
  - eventually: cat.done(move_to)
  - that: distance(cat, [9, 3, 3]) < 1.6
