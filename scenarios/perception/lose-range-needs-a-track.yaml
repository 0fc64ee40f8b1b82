name: A slow eye does not keep, out to its lose range, one that it had no room to track
tags: sight
duration: 3s
actors:
  camera:
    position: [0, 0]
    sight: {range: 10, lose_range: 20, delay: 0.2s}
    tracks: {slots: 1, when_full: reject}
  first: {position: [5, 0]}
  second: {position: [9, 0]}
script:
  - {at: 1s, teleport: {actor: second, to: [18, 0]}}
  - {at: 2s, despawn: first}
expect:
  - never: camera.sees(second)
