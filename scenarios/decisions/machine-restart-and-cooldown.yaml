name: A transition restarts its own state only if told to, and not within its cooldown
duration: 5s
types:
  sentry:
    position: [0, 0]
    hearing: {range: 10}
    brain:
      params: {restart: false, cooldown: 0s}
      states:
        calm: {}
        alert: {do: {wait: 2s}, done: calm}
      transitions:
        - {to: alert, when: heard_noise, restart: $restart, cooldown: $cooldown}
actors:
  steady: {type: sentry}
  jumpy: {type: sentry, params: {restart: true}}
  weary: {type: sentry, params: {restart: true, cooldown: 0.75s}}
script:
  - {at: 1s, noise: {position: [3, 0], radius: 10}}
  - {at: 2s, noise: {position: [3, 0], radius: 10}}
  - {at: 2.5s, noise: {position: [3, 0], radius: 10}}
expect:
  - {first: steady.entered(calm), from: 1s, at: 3s}
  - {first: jumpy.entered(calm), from: 1s, at: 4.5s}
  - {first: weary.entered(calm), from: 1s, at: 4s}
  - states: {steady: [calm, alert, calm], jumpy: [calm, alert, alert, alert, calm]}
