name: Less than a whole round is no ammunition
include: arena.part.yaml
duration: 1s
actors:
  red: {type: bot, position: a, facts: {ammo: 0.5}}
  dummy: {type: dummy, position: [6.5, 1.5]}
expect:
  - never: red.started(fire)
  - eventually: red.entered(reload)
