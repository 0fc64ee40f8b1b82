name: look_around and face turn an agent, even against its travel
duration: 3s
world: {origin: [-10, -10], size: [20, 20]}
actors:
  scanning: {position: [0, 0], brain: {do: {sequence: [{look_around: 2s}, idle]}}}
  turning:
    position: [0, 0]
    turn_rate: 90
    brain: {do: {sequence: [{face: [0, -5]}, idle]}}
  strafing:
    position: [-3, 0]
    brain: {do: {all: [{move_to: [3, 0]}, {face: {toward: [0, 5], keep: true}}]}}
expect:
  - {that: "scanning.facing ~= [-1, 0]", at: 1s}
  - {first: scanning.done(look_around), at: 2s}
  - that: scanning.facing ~= [1, 0]
  - {first: turning.done(face), at: 1s}
  - that: turning.facing ~= [0, -1]
  - {that: "strafing.position ~= [0, 0] and strafing.facing ~= [0, 1] +- 0.02", at: 1s}
  - never: strafing.done(face)
