name: A utility and a targeting that score twice a second miss nothing in between
duration: 3s
cases: {t: [1.1s, 1.4s]}
types:
  slow: {position: [0, 0], team: watch, hearing: {range: 20}, senses: {damage: {}}}
actors:
  listener:
    type: slow
    brain:
      do:
        utility:
          every: 0.5s
          options: [{name: rest, score: 0.2, idle: {}}, {name: act, score: {of: heard_noise}, when: heard_noise, idle: {}}]
  victim:
    type: slow
    brain:
      do:
        utility:
          every: 0.5s
          options: [{score: 0.2, idle: {}}, {name: act, score: {of: senses(damage)}, idle: {}}]
  hunter:
    type: slow
    brain: {targeting: {when: heard_noise, every: 0.5s}, do: idle}
  fidget:   # its option ends, and so it scores, every 19 ticks
    type: slow
    brain:
      do:
        priority:
          - utility: {every: 0.5s, options: [{score: 0.2, wait: 18 ticks}, {name: act, score: {of: heard_noise}, idle: {}}]}
  lookout:
    position: [0, 30]
    sight: {range: 10}
    brain:
      do:
        utility:
          every: 0.5s
          options: [{score: 0.2, idle: {}}, {name: act, score: {of: sees_target_now}, idle: {}}]
  cat: {position: [15, 30]}
  thief: {position: [5, 0]}
script:
  - {at: $t, noise: {by: thief, radius: 10}}
  - {at: $t, stimulus: {sense: damage, to: victim, by: thief}}
  - {at: $t, teleport: {actor: cat, to: [5, 30]}}
  - {at: 1.45s, teleport: {actor: cat, to: [15, 30]}}
expect:
  - {eventually: fidget.started(act), until: 95 ticks}
  - {first: lookout.started(act), at: 1.5s}
  - {first: listener.started(act), at: 1.5s}
  - {first: listener.cancelled(act), at: 2s}
  - {first: victim.started(act), at: 1.5s}
  - {first: victim.cancelled(act), at: 2s}
  - {first: hunter.target == thief, at: 1.5s}
