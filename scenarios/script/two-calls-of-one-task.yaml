name: Of two calls of one task, one is cancelled as the other is done, and only that one acts
duration: 6 ticks
tasks:
  ring: {takes: 4 ticks, then: [{add: {actor: self, facts: {rung: with.peals}}}]}
actors:
  ringer:
    position: [0, 0]
    brain:
      facts: {rung: 0, tired: false}
      do:
        all:
          - fallback:
              - while: not tired
                sequence: [wait: 1 ticks, call: {task: ring, with: {peals: 10}}]
              - idle
          - call: {task: ring, with: {peals: 1}}
          - idle
script:
  - {at: 4 ticks, set: {actor: ringer, facts: {tired: true}}}
expect:
  - that: ringer.cancelled(ring) and ringer.done(ring)
    at: 4 ticks
  - that: ringer.facts.rung == 1
