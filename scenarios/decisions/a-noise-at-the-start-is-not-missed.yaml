name: Entering the start state does not use up a noise
duration: 10 ticks
actors:
  guard:
    position: [0, 0]
    hearing: {range: 10}
    brain:
      states: {calm: {}, alert: {}}
      transitions:
        - {to: alert, when: heard_noise and noise.category == glass and noise.distance < 5}
script:
  - {at: 0s, noise: {position: [3, 0], radius: 10, category: glass}}
expect:
  - {first: guard.entered(alert), at: 1 ticks}
