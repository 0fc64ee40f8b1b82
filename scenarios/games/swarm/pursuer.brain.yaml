# One of a swarm. It makes for the rally point until it has seen its prey.
params:
  rally: [0, 0]
  reach: 1.5
do:
  priority:
    - {name: hunt, while: knows_target, chase: {to: target, within: $reach}}
    - {name: advance, chase: {to: $rally, within: 3}}
