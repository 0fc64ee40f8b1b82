name: A slow eye keeps a thief who steps out to its lose range before the first look arrives
tags: sight
duration: 3s
actors:
  camera: {position: [0, 0], sight: {range: 10, lose_range: 20, delay: 0.5s}}
  thief: {position: [9, 0]}
script:
  - {at: 0.25s, teleport: {actor: thief, to: [15, 0]}}
  - {at: 1s, teleport: {actor: thief, to: [25, 0]}}
  - {at: 1.25s, teleport: {actor: thief, to: [15, 0]}}   # lost by now, and outside `range`
expect:
  - {always: camera.sees(thief), from: 0.5s, until: 89 ticks}
  - {never: camera.sees(thief), from: 1.5s}
