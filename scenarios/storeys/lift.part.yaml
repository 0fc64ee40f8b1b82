# Two floors that only a lift joins. The game's task `ride` carries the body.
world:
  floors:
    hall: {min: [0, 0], max: [8, 8]}
    loft: {min: [0, 0], max: [8, 4], y: 4}
  links:
    lift: {from: [4, 0, 5], to: [4, 4, 3], call: ride}
tasks:
  ride: {takes: 2s}
actors:
  porter:
    position: [1, 0, 5]
    brain:
      facts: {recalled: false}
      states:
        up: {do: {move_to: [1, 4, 3]}, done: there, failed: stuck}
        back: {do: {move_to: [1, 0, 5]}}
        there: {}
        stuck: {}
      transitions:
        - {from: up, to: back, when: recalled}
