# Says: `sentry` has the state `cross`, which was not known at the start
include: ../scenarios/yard.part.yaml
duration: 1s
game: {with: {marker: {state: mood, states: [calm]}}}
script: [{at: 0.5s, send: {name: mood, with: {mood: cross}}}]
expect:
  - always: sentry.x < 100
