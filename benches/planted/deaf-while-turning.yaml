# For the two ticks in which the sentry turns, no transition listens.
duration: 20s
disturb: noise
allow: [no_recovery, postponed]
world: {size: [10, 10]}
actors:
  sentry:
    position: [5, 5]
    hearing: {range: 20}
    brain:
      states:
        face_east: {do: {wait: 13s}, done: turn}
        turn: {do: {wait: 2 ticks}, done: face_west}
        face_west: {}
        alert: {}
      transitions:
        - {from: [face_east, face_west], to: alert, when: heard_noise}
  thief: {position: [1, 1]}
invariants:
  - never: sentry.knows(thief) and sentry.state == face_west
