name: One whose landing is never clear stays where it is, and gives up
duration: 7s
world:
  floors:
    hall: {min: [0, 0], max: [12, 12]}
    balcony: {min: [0, 0], max: [12, 4], y: 3}
  links:
    drop: {from: [3, 3, 3], to: [3, 0, 6], takes: 1s}
actors:
  ann: {solid: true, position: [3, 3, 1], brain: {do: {fallback: [{name: cross, move_to: [3, 0, 10]}, idle]}}}
  statue: {solid: true, speed: 0, position: [3, 0, 6]}
expect:
  - always: ann.y > 2.9
  - {never: ann.failed(cross), until: 4.5s}
  - eventually: ann.failed(cross)
