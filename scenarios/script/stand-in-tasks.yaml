name: A stand-in acts in the tick after it is done, and not if it fails or is cancelled
duration: 3s
rate: 10
tasks:
  ring:
    takes: 1s
    then:
      - noise: {name: bell, by: self, radius: with.loudness}
      - add: {actor: self, facts: {rung: 1}}
  jam: {fails: rusty, then: [{add: {actor: self, facts: {rung: 1}}}]}
types:
  ringer:
    position: [0, 0]
    brain:
      facts: {rung: 0, scared: false}
      states:
        jammed: {do: {call: jam}, failed: ringing}
        ringing: {do: {call: {task: ring, with: {loudness: 5}}}, done: resting}
        resting: {}
      transitions:
        - {to: resting, when: scared}
actors:
  steady: {type: ringer}
  timid: {type: ringer}
  last_moment: {type: ringer}
  listener: {position: [4, 0], hearing: {range: 10}}
script:
  - {at: 0.5s, set: {actor: timid, facts: {scared: true}}}
  - {at: 11 ticks, set: {actor: last_moment, facts: {scared: true}}}
expect:
  - eventually: steady.failed(rusty)
  - first: steady.done(ring)                # called in tick 1
    at: 11 ticks
  - first: listener.heard(bell)
    at: 12 ticks
  - that: steady.facts.rung == 1 and timid.facts.rung == 0 and last_moment.facts.rung == 0
