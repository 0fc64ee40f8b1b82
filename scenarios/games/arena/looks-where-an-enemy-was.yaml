name: A bot that loses its enemy walks to within a metre of where it was
include: arena.part.yaml
duration: 3s
actors:
  red: {type: bot, position: [2.5, 1.5]}
  dummy: {type: dummy, position: [8.5, 1.5]}
script:
  - {at: 0.2s, teleport: {actor: dummy, to: [21.5, 10.5]}}
expect:
  - whenever: red.started(look_around)
    then: distance(red, [8.5, 1.5]) ~= 1 +- 0.06
