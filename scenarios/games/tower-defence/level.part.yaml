# The road, the keep at its end, and the rules of the game.
params:
  road: [[0, 2], [16, 2], [16, 8], [4, 8], [4, 14], [20, 14]]   # 56 m
world: {size: [22, 16]}
types:
  pest:
    position: [0, 2]
    team: pests
    groups: pests
    spawned: false
    brain: pest.brain.yaml
    params: {road: $road}
  tower:
    team: defence
    groups: towers
    sight: {range: 5, fov: 360, groups: pests, memory: 0.25s}
    brain: tower.brain.yaml
actors:
  keep: {position: [20, 14], team: defence, facts: {lives: 3, kills: 0}}
tasks:
  shoot: {then: {add: {actor: with.at, facts: {health: -1}}}}
  die: {then: [{add: {actor: keep, facts: {kills: 1}}}, {despawn: self}]}
  breach: {then: [{add: {actor: keep, facts: {lives: -1}}}, {despawn: self}]}
invariants:
  - each: towers
    never: it.started(shoot) and (distance(it, it.target) > 5.001 or it.target.facts.health <= 0)
  - {each: towers, count: it.started(shoot), at_most: 1, per: 0.5s}
