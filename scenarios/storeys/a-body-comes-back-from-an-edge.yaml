name: One who goes to the very corner of a floor can leave again
include: house.part.yaml
duration: 9s
actors:
  walker: {position: [9, 7], brain: {do: {sequence: [{move_to: [0, 0, 12]}, {move_to: home}, idle]}}}
  leaner: {position: [1, 8]}
script:
  - {at: 0s, teleport: {actor: leaner, to: [-0.1, 0, 8]}}
  - {at: 1s, walk: {actor: leaner, to: [5, 8]}}
expect:
  - in_order: ["walker.position ~= [0, 12] +- 0.02", "walker.position ~= [9, 7] +- 0.02"]
  - that: leaner.position ~= [5, 8] +- 0.02
