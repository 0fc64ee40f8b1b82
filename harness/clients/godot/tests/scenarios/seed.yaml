name: One seed gives the same numbers in every run
include: yard.part.yaml
duration: 0s
seed: 5
rate: $hz
cases: {hz: [30, 60]}
expect:
  - same: sentry.facts.luck
