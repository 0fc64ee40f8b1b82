name: A camera keeps its tilt however it is turned, and a sensor can have its own
duration: 4s
types:
  camera: {position: [0, 4, 0], eye: 0, team: watch, turn_rate: 45, sight: {range: 12, fov: 40}}
actors:
  by_brain: {type: camera, facing: [1, -1, 0], brain: {do: {sequence: [{face: south}, idle]}}}
  by_script: {type: camera, facing: [1, -1, 0]}
  by_pitch: {type: camera, sight: {pitch: -45}, brain: {do: {sequence: [{face: south}, idle]}}}
  level: {type: camera, facing: south}
  # Its eye is 39.8° below the level.
  thief: {position: [0, 3]}
script:
  - {at: 1s, face: {actor: by_script, toward: thief}}
expect:
  - that: by_brain.sees(thief) and by_script.sees(thief) and by_pitch.sees(thief)
  - never: level.sees(thief)
