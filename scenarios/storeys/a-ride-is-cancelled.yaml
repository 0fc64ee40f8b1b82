name: A change of mind on the lift cancels the game's task
include: lift.part.yaml
duration: 4s
script:
  - {at: 1.5s, set: {actor: porter, facts: {recalled: true}}}
expect:
  - {first: porter.cancelled(ride), between: [1.5s, 1.55s]}
  - that: porter.position ~= [1, 0, 5] +- 0.02
