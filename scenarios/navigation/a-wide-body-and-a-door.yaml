name: What is out of a wide body's reach is so to its routes, its queries and expressions
duration: 8s
cases: {kind: [grid, corners]}
world:
  navigation: {kind: $kind}
  map: |
    ......G......
    ......G......
    ......G......
    ......#......
    ..a.......b..
    ......#......
    ......#......
  legend: {G: {wall: gate, open: true}}
queries:
  beyond: {generate: [{points: [[10.5, 4.5]]}], tests: [{test: path_cost, keep: {at_most: 100}, score: {range: [0, 100]}}]}
actors:
  rat: {position: a}
  ogre:
    position: a
    radius: 0.8
    brain: {do: {sequence: [{move_to: {to: b, nearest: true}}, idle]}}
  troll: {position: a, radius: 0.7, spawned: false}
script:
  - {at: 0.2s, close: gate}
  - {at: 1s, spawn: troll}
  - {at: 4s, open: gate}
  - {at: 4s, walk: {actor: troll, to: b}}
expect:
  - {that: "ogre.plans == 2 and ogre.x > 5 and ogre.x < 5.5", at: 3s}
  - {count: ogre.done(move_to), exactly: 1}
  - {that: "reachable(rat, b) and not reachable(ogre, b) and not reachable(troll, b)", at: 3s}
  - {that: "best(beyond, rat) == b and best(beyond, ogre) == none", at: 3s}
  - {that: "path_cost(troll, b) > 9 and path_cost(rat, b) == 8", at: 4s}
  - that: troll.position ~= b +- 0.011
