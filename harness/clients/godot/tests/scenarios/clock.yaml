name: A tick is one step of physics and one frame, at any rate and time scale
include: yard.part.yaml
duration: 2s
rate: $hz
cases: {hz: [7, 60, 144, 1000]}
script:
  - {at: 1s, send: {name: slow}}
expect:
  - {always: sentry.facts.physics_time ~= (tick + 1) / $hz +- 0.00001, until: 1s}
  - always: sentry.facts.process_time ~= sentry.facts.physics_time +- 0.00001
  - always: sentry.facts.rate == $hz
  - that: sentry.facts.physics_time ~= 1.5 + 1 / $hz +- 0.00001
  - whenever: sentry.facts.rung
    then: sentry.facts.physics_time ~= 0.5 + 0.5 / $hz +- 0.51 / $hz
    within: 0s
