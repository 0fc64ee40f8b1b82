name: Nearly every key
tags: [sample, fuzzing]
duration: 2s
rate: $hz
seed: 7
include: sample.part.yaml
params: {hz: 30, spot: [6.5, 3.5], file: {path: yard.tmx, solid: [Solid, Props]}}
cases:
  - {hz: 20}
  - {file: {path: yard.tmj, solid: {layer: Walls, property: collides}}}
  - {file: {path: yard.ldtk, level: Yard, solid: {layer: Walls, values: rock}}}
  - {file: yard.map}
budget: {rays: 8, steps: 200, queries: 2}
world:
  map_file: $file
  tile: 1
  walls:
    door: {min: [4, 1], max: [4.2, 2], height: 2, blocks: [sight, movement], tags: wood}
    rock: {polygon: [[1, 3], [1.5, 3], [1, 3.5]], unmapped: true}
  terrain:
    mud: {min: [4, 2], max: [7, 3], cost: 3}
  navigation: {kind: grid, cell: 0.5, neighbours: 8, smooth: yes, clearance: 0.3}
places: {camp: [2, 0, 2]}
regions:
  east: {min: [4, 1], max: [7, 4]}
actors:
  guard: &guard
    type: sentry
    position: camp
    facing: thief
    patrol: [camp, [2.5, 3.5]]
  twin: {<<: *guard, patrol: {offsets: [[0, 1]]}, spawned: false}
  thief: {position: $spot, team: red, seen_at: [0.5], facts: {loot: 0}}
  rats: {count: 3, position: east, separation: {distance: 0.5}, brain: {do: {wander: {radius: 2}}}}
teams: {neutral: [[blue, rats]]}
tasks:
  shout: {takes: 250ms, needs: voice, then: [{add: {actor: with.at, facts: {loot: -1}}}, {open: door}]}
queries: {cover: sample.query.yaml}
script:
  - {at: 0s, move: {actor: thief, to: [[5, 3.5], camp], speed: 2, loop: true}}
  - {at: 1 tick, every: 0.5s, until: 1.5s, noise: {name: bang, by: thief, radius: 9}}
  - {when: guard.heard(bang), after: 0.1s, spawn: twin}
  - {each: rats, whenever: it.inside(east), face: {actor: it, toward: north}}
  - {at: 0, stimulus: {sense: pain, to: guard, by: thief}}
  - {at: 0, set: {actor: guard, facts: {alarm: on}, priority: 2}}
  - {at: 1s, set: {terrain: mud, cost: 9}}
  - {at: 1s, walk: {actor: thief, to: guard}}
  - {at: 2s, finish: {actor: guard, task: shout, fails: hoarse}}
expect:
  - eventually: guard.knows(thief) and distance(guard, door) < 9.5
    from: 0.1s
  - count: guard.heard(bang)
    at_least: 1
  - always: count(rats, it.exists) == 3 or not best(cover, guard) ~= $spot +- 0.1
invariants:
  - never: guard.facts.alarm and thief.x * 2 > 100 - $hz
vary: {spot: {inside: east}, hz: {one_of: [20, 30]}}
disturb: [noise, doors]
allow: stuck
lints: {flapping: {at_most: 9, per: 1s}}
