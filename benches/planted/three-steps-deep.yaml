# A noise, the alarm within half a second, and another noise within half a second of that lead to a
# state with no way out.
duration: 10s
disturb: [noise, facts]
world: {size: [10, 10]}
actors:
  warden:
    position: [5, 5]
    hearing: {range: 20}
    brain:
      facts: {alarm: false}
      states:
        watch: {do: {sequence: [{wait: 1 tick}, {set: {alarm: false}}], repeat: forever}}
        listen: {do: {wait: 0.5s}, done: watch}
        call_help: {do: {wait: 0.5s}, done: watch}
        freeze: {}
      transitions:
        - {from: watch, to: listen, when: heard_noise and not alarm}
        - {from: listen, to: call_help, when: alarm}
        - {from: call_help, to: freeze, when: heard_noise}
allow: flapping
invariants:
  - never: warden.state == freeze
