name: Only a planar camera on a mast sees what is at its foot
tags: sight
duration: 1 ticks
types:
  camera: {position: [0, 0], eye: 9, team: watch, sight: {range: 6}}
actors:
  level: {type: camera}
  planar: {type: camera, sight: {planar: true}}
  thief: {position: [3, 0]}
expect:
  - always: planar.sees(thief) and not level.sees(thief)
