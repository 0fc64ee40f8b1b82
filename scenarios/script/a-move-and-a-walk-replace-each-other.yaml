name: A move ends a walk, and a walk ends a move
duration: 4s
world: {size: [20, 10]}
actors:
  one: {position: [1.5, 1.5], speed: 2}
  two: {position: [1.5, 5.5], speed: 2}
script:
  - {at: 0s, walk: {actor: one, to: [18.5, 1.5]}}
  - {at: 1s, move: {actor: one, to: [3.5, 3.5]}}
  - {at: 0s, move: {actor: two, to: [18.5, 5.5]}}
  - {at: 1s, walk: {actor: two, to: [3.5, 7.5]}}
expect:
  - that: one.cancelled(move_to)
    at: 1s
  - that: one.position ~= [3.5, 3.5] and two.position ~= [3.5, 7.5] +- 0.011
