name: A chaser joins a late route where it has got to, and does not turn back
duration: 12s
budget: {steps: 1}
world:
  map: |
    a...#.......#...b...
    ....#...#...#.......
    ....#...#...#.......
    ........#...........
actors:
  hound: {position: a, sight: {range: 40, fov: 360, through_walls: true}, brain: {do: {chase: target}}}
  hare: {position: b}
script:
  - {at: 2s, teleport: {actor: hare, to: [18.5, 0.5]}}
expect:
  - always: hound.facing.x > -0.5
  - that: distance(hound, hare) <= 1
