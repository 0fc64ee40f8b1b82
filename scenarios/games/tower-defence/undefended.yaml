name: Pests that get past a lone tower take the keep
include: level.part.yaml
duration: 16s
actors:
  tower: {type: tower, position: [8, 3]}
  runners: {type: pest, count: 3, speed: 4, facts: {health: 30}}
script:
  - {at: 0s, every: 0.5s, until: 1s, spawn: runners}
expect:
  - {first: "runners[0].entered(through)", at: 14s, note: 56 m at 4 m/s}
  - {that: "runners[0].position ~= [16, 6]", at: 5s}
  - that: keep.facts.lives == 0 and keep.facts.kills == 0
