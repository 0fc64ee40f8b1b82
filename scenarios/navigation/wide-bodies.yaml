name: Each body takes the nearest gap that it fits
duration: 14s
params: {kind: grid, radius: 0, north: 0, south: 0}
cases:                                        # the gaps are 1, 2 and 3 m wide
  - {kind: grid, radius: 0.3, north: 1, south: 2}
  - {kind: grid, radius: 0.6, north: 4, south: 6}
  - {kind: grid, radius: 0.9, north: 4, south: 6}
  - {kind: grid, radius: 1.3, north: 8, south: 11}
  - {kind: corners, radius: 0.3, north: 1, south: 2}
  - {kind: corners, radius: 0.6, north: 4, south: 6}
  - {kind: corners, radius: 0.9, north: 4, south: 6}
  - {kind: corners, radius: 1.3, north: 8, south: 11}
world:
  size: [13, 12]
  navigation: {kind: $kind}
  walls:
    first: {min: [6, 0], max: [7, 1]}
    second: {min: [6, 2], max: [7, 4]}
    third: {min: [6, 6], max: [7, 8]}
    last: {min: [6, 11], max: [7, 12]}
actors:
  ogre: {position: [2.5, 1.5], radius: $radius}
script:
  - {at: 0s, walk: {actor: ogre, to: [10.5, 1.5]}}
expect:
  - always: ogre.x < 6 or ogre.x > 7 or (ogre.z > $north and ogre.z < $south)
  - always: clearance(ogre) >= $radius - 0.001
  - that: ogre.position ~= [10.5, 1.5] +- 0.011 and ogre.plans == 1
