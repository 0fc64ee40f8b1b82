name: Three towers hold off four waves
include: level.part.yaml
duration: 50s
actors:
  north: {type: tower, position: [13, 5]}
  west: {type: tower, position: [7, 11]}
  last_ditch: {type: tower, position: [14, 11]}
  grubs: {type: pest, count: 4, speed: 2}
  runners: {type: pest, count: 4, speed: 5, facts: {health: 2}}
  beetles: {type: pest, count: 5, speed: 2.5, facts: {health: 6}}
  queens: {type: pest, count: 2, speed: 2, facts: {health: 20}}
script:
  - {at: 0s, every: 1s, until: 3s, spawn: grubs}
  - {at: 10s, every: 0.25s, until: 10.75s, spawn: runners}
  - {at: 18s, every: 0.5s, until: 20s, spawn: beetles}
  - {at: 30s, every: 1s, until: 31s, spawn: queens}
expect:
  - always: keep.facts.lives == 3
  - that: keep.facts.kills == 15 and not any(pests, it.exists)
  - {each: towers, eventually: it.started(shoot)}
  - each: pests
    always: not it.exists or north.target == none or not north.sees_now(it) or it.facts.health <= 0 or it.travelled <= north.target.travelled
    note: no living pest in range is ahead of the target
