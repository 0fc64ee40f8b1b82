name: A slow camera reports where the thief was
tags: sight
duration: 3s
actors:
  camera: {position: [0, 0], sight: {range: 8, delay: 0.5s}}
  thief: {position: [4, 0]}
script:
  - {at: 0s, move: {actor: thief, to: [12, 0], speed: 4}}
expect:
  - first: camera.sees(thief)
    at: 0.5s
  - that: thief.x ~= 8 and camera.last_known(thief) ~= [6, 0]
    at: 1s
  - first: camera.lost(thief)                # out of range at tick 61
    at: 91 ticks
