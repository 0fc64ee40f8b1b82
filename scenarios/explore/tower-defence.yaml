# A tower that is respawned has a fresh cooldown, so a long search reports it for shooting too soon.
name: Whatever happens on the road, the towers keep their rules
tags: explore
include: ../games/tower-defence/level.part.yaml
duration: 15s
params: {site: [13, 5], pace: 4}
vary:
  site: {inside: {min: [0, 0], max: [22, 16]}}
  pace: {between: [1, 8]}
lints: {flapping: {at_most: 4, per: 0.5s}}   # a target that ducks in and out is followed; flicker is not
disturb: [noise, doors, despawn, teleport, budget, facts]
actors:
  north: {type: tower, position: $site}
  west: {type: tower, position: [7, 11]}
  grubs: {type: pest, count: 3, speed: 2}
  runners: {type: pest, count: 3, speed: $pace, facts: {health: 6}}
script:
  - {at: 0s, every: 1s, until: 2s, spawn: grubs}
  - {at: 1s, every: 0.5s, until: 2s, spawn: runners}
