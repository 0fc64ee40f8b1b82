name: A child of a priority that has nothing to do disturbs nothing, and takes over as soon as it can
duration: 4s
cases:
  first:
    - {sequence: [{check: true}, {check: alarm}, {name: act, idle: {}}]}
    - {cooldown: 9s, sequence: [{when: alarm, name: act, idle: {}}]}
    - {priority: [{when: alarm, name: act, idle: {}}]}
    - {fallback: [{sequence: [{invert: true, check: not alarm}, {name: act, idle: {}}]}]}
    - {timeout: 9s, utility: [{score: {of: alarm}, name: act, idle: {}}]}
    - {repeat: forever, all: [{name: act, idle: {}}, {check: alarm}]}
    - {random: [{when: alarm, name: act, idle: {}}]}
    - {use: {do: {sequence: [{check: alarm}, {name: act, idle: {}}]}}}
    - {race: [{wait: 5s}, {when: alarm, name: act, idle: {}}]}
    - {retry: 3, sequence: [{check: alarm}, {name: act, idle: {}}]}
    - {states: {try: {do: {when: alarm, name: act, idle: {}}, failed: over}, over: {final: failed}}}
actors:
  smith:
    position: [0, 0]
    brain:
      facts: {alarm: false}
      do: {priority: [$first, {name: forge, wait: 3s}]}
script:
  - {at: 2.5s, set: {actor: smith, facts: {alarm: true}}}
expect:
  - {first: smith.cancelled(forge), at: 2.5s}
  - {first: smith.started(act), at: 2.5s}
