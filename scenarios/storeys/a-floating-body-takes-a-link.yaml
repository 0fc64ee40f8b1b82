name: A body that floats over its floor still finds the lift
include: lift.part.yaml
duration: 5s
actors:
  porter: {position: [1, 1.9, 5]}
expect:
  - eventually: porter.entered(there)
