# Says: `sees` must give a node, an array of nodes, a bool or null
include: ../scenarios/yard.part.yaml
duration: 1s
game: {with: {marker: {sees: coins}}}
expect:
  - always: sentry.x < 100
