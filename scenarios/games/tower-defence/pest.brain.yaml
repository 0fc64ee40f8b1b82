# Marches down the road until it dies or gets through. The game provides `die` and `breach`.
params:
  road: [[0, 0], [10, 0]]
facts: {health: 3}
states:
  march: {do: {follow: {points: $road}}, done: through}
  through: {do: {call: breach}}
  dead: {do: {call: die}}
transitions:
  - {from: march, to: dead, when: health <= 0}
