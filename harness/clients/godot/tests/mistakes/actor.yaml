# Says: the scenario has the actor `gaurd`, but the scene's actors are `burglar`, `sentry`
include: ../scenarios/yard.part.yaml
duration: 1s
actors: {gaurd: {position: [1, 1]}}
expect:
  - always: sentry.x < 100
