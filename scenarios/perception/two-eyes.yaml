name: One eye takes over from the other with nothing lost
tags: sight
duration: 3s
actors:
  hare:
    position: [0, 0]
    sight:
      - {range: 10, fov: 100, turn: -45, offset: [0.2, -0.1]}
      - {range: 10, fov: 100, turn: 45, offset: [0.2, 0.1]}
  fox: {position: [4, -6]}
script:
  - {at: 0s, move: {actor: fox, to: [4, 6], speed: 4}}
expect:
  - always: hare.sees(fox)
  - count: hare.noticed(fox)
    exactly: 1
