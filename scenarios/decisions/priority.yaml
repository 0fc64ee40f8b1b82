name: An earlier child takes over, and one that failed waits before it tries again
duration: 4s
tasks:
  ring: {takes: 0.25s, fails: no_answer}
actors:
  clerk:
    position: [0, 0]
    brain:
      facts: {urgent: false}
      do:
        priority:
          - {when: urgent, call: ring}
          - {name: filing, wait: 60s}
script:
  - {at: 1s, set: {actor: clerk, facts: {urgent: true}}}
  - {at: 2.6s, set: {actor: clerk, facts: {urgent: false}}}
  - {at: 2.7s, set: {actor: clerk, facts: {urgent: true}}}
expect:
  - {first: clerk.cancelled(filing) and clerk.started(ring), at: 1s}
  - {first: clerk.failed(ring) and clerk.started(filing), at: 1.25s}
  - {first: clerk.started(ring), from: 1.1s, at: 2.25s, note: a second after it failed}
  - {first: clerk.started(ring), from: 2.3s, at: 2.7s, note: its condition has been false since}
