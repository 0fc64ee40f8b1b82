name: Towers that get a look only every other tick keep their target
include: level.part.yaml
duration: 2s
budget: {rays: 1}
actors:
  north: {type: tower, position: [3, 0]}
  south: {type: tower, position: [3, 4]}
  queen: {type: pest, spawned: true, speed: 1, facts: {health: 20}}
expect:
  - {each: towers, always: it.target == queen, from: 2 ticks}
