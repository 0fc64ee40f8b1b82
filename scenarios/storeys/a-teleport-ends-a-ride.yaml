name: A teleport cancels the ride, even if the game is saved just then
include: lift.part.yaml
duration: 2.1s
script:
  - {at: 2s, teleport: {actor: porter, to: [6, 4, 1]}}
  - {at: 2s, reload: {}}
expect:
  - eventually: porter.cancelled(ride)
  - that: porter.y == 4
