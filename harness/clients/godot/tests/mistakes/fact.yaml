# Says: the scenario sets the fact `rank`, but its `facts` are `awake`
include: ../scenarios/yard.part.yaml
duration: 1s
actors: {sentry: {facts: {rank: 3}}}
expect:
  - always: sentry.x < 100
