name: repeat goes on until a failure, and retry until a success
duration: 1s
tasks:
  hop: {takes: 10 ticks}
  jiggle: {takes: 10 ticks, fails: jammed}
actors:
  frog: {position: [0, 0], brain: {do: {sequence: [{name: hops, repeat: 3, call: hop}, idle]}}}
  porter:
    position: [0, 0]
    brain: {do: {fallback: [{name: tries, retry: 3, call: jiggle}, idle]}}
  counter:
    position: [0, 0]
    brain:
      facts: {n: 0}
      do:
        fallback:
          - {name: counting, repeat: forever, sequence: [{check: n < 5}, {add: {n: 1}}]}
          - idle
expect:
  # Each further pass starts in the tick after the last one ends: 10 + 1 + 10 + 1 + 10.
  - {first: frog.done(hops), at: 32 ticks}
  - {first: porter.failed(tries), at: 32 ticks}
  - {count: porter.started(jiggle), exactly: 3}
  - {count: porter.started(tries), exactly: 1}
  - {first: counter.failed(counting), at: 5 ticks}
