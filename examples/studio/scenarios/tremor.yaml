name: A ghoul feels steps through a wall, and not those on a ledge
duration: 2s
include: cast.part.yaml
world:
  walls: {tomb: {min: [2, -5], max: [3, 5]}}
actors:
  ghoul: {type: ghoul, position: [0, 0]}
  thief: {position: [5, 1, 0]}
script:
  - {at: 1s, teleport: {actor: thief, to: [5, 0.15, 0]}}
expect:
  - first: ghoul.senses(thief, tremor)
    at: 1s
