# Says: `sees` is "seeen", but Sentry has no property, method or child `seeen` (did you mean `seen`?)
include: ../scenarios/yard.part.yaml
duration: 1s
game: {with: {marker: {sees: seeen}}}
expect:
  - always: sentry.x < 100
