name: A thief gets twice as close to the dog from downwind
duration: 5s
world:
  walls:
    fence: {min: [-5, -5], max: [-4.8, 5]}
actors:
  dog: {position: [0, 0], senses: {smell: {range: 8, wind: 0.5, groups: scented}}}
  from_upwind: {position: [-10, 0], groups: scented}
  from_downwind: {position: [10, 0], groups: scented}
  robot: {position: [1, 0]}
script:
  - {at: 0s, move: {actor: from_upwind, to: [-6, 0], speed: 2}}
  - {at: 0s, move: {actor: from_downwind, to: [2, 0], speed: 2}}
expect:
  - first: dog.noticed(from_upwind, smell)   # at 8 m, through the fence
    at: 1s
  - first: dog.noticed(from_downwind, smell) # at 4 m
    at: 3s
  - never: dog.knows(robot)
