name: A ghoul cowers while the torch is within 4 m and the door is open
duration: 5s
include: cast.part.yaml
world:
  walls: {door: {min: [1, -1], max: [1.2, 1], open: true}}
actors:
  ghoul: {type: ghoul, position: [0, 0]}
  torch: {position: [6, 0], team: dead}
script:
  - {at: 0s, move: {actor: torch, to: [3, 0], speed: 1}}
  - {at: 4s, close: door}
expect:
  - {first: ghoul.facts.lit, at: 2s}
  - {that: ghoul.left(cower), at: 4s}
  - states: {ghoul: [lurk, cower, lurk]}
