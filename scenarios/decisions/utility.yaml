name: A utility set rescores at its own pace, and inertia keeps it from dithering
duration: 5s
actors:
  sim:
    position: [0, 0]
    brain:
      facts: {thirst: 0}
      do:
        utility:
          every: 1s
          inertia: 0.2
          options:
            - {name: work, score: 0.5, wait: 60s}
            - {name: drink, score: {of: thirst, range: [0, 10]}, wait: 60s}
script:
  - {at: 0.5s, set: {actor: sim, facts: {thirst: 6}}}
  - {at: 1.5s, set: {actor: sim, facts: {thirst: 8}}}
  - {at: 2.5s, set: {actor: sim, facts: {thirst: 4}}}
  - {at: 3.5s, set: {actor: sim, facts: {thirst: 0}}}
expect:
  - {first: sim.score(drink) ~= 0.6, at: 1s}
  - {first: sim.started(drink), at: 2s, note: "0.6 does not beat 0.5 + 0.2, and 0.8 does"}
  - {first: sim.cancelled(drink) and sim.started(work), at: 4s, note: 0.4 + 0.2 holds off 0.5}
