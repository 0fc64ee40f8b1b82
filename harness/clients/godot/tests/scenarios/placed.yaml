name: Rays meet a body where the scenario starts it, from tick 0
include: yard.part.yaml
duration: 0.1s
actors:
  burglar: {position: [0, 11]}
expect:
  - always: sentry.facts.met == burglar
