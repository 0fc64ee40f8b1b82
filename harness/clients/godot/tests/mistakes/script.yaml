# Says: a script failed at res://tests/yard/yard.gd:
include: ../scenarios/yard.part.yaml
duration: 1s
script: [{at: 0.5s, send: {name: break}}]
expect:
  - always: sentry.x < 100
