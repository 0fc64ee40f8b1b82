# Says: `sentry.facts.luck` differs between cases
include: ../scenarios/yard.part.yaml
duration: 0s
seed: $n
cases: {n: [1, 2]}
expect:
  - same: sentry.facts.luck
