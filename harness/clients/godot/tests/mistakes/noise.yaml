# Says: the script has a `noise`, so connect the signal `noise_made` of a StakeoutLevel
include: ../scenarios/yard.part.yaml
duration: 1s
script: [{at: 0.5s, noise: {position: [1, 1], radius: 4}}]
expect:
  - always: sentry.x < 100
