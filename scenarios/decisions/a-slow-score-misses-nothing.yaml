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
  thief: {position: [5, 0]}
script:
  - {at: $t, noise: {by: thief, radius: 10}}
  - {at: $t, stimulus: {sense: damage, to: victim, by: thief}}
expect:
  - {first: listener.started(act), at: 1.5s}
  - {first: listener.cancelled(act), at: 2s}
  - {first: victim.started(act), at: 1.5s}
  - {first: victim.cancelled(act), at: 2s}
  - {first: hunter.target == thief, at: 1.5s}
