name: A tower that looks at two pests in turn does not swap between them
include: level.part.yaml
duration: 2s
budget: {candidates: 1}
actors:
  north: {type: tower, position: [3, 4]}
  pair: {type: pest, count: 2, spawned: true, speed: 2, facts: {health: 20}}
expect:
  - eventually: north.knows(pair[0]) and north.knows(pair[1])
  - {unchanged: north.target, from: 0.25s}
