name: targeting picks the weakest living enemy, and inertia keeps it
duration: 4s
types:
  orc: {team: orcs, facts: {health: 100}}
actors:
  archer:
    position: [0, 0]
    sight: {range: 20}
    brain:
      targeting:
        when: target.facts.health > 0
        score: {of: target.facts.health, range: [0, 200], curve: falling}
      do: idle
  grunt: {type: orc, position: [9, 1]}
  chief: {type: orc, position: [5, 0]}
script:
  - {at: 1s, set: {actor: chief, facts: {health: 90}}}
  - {at: 2s, set: {actor: chief, facts: {health: 70}}}
  - {at: 3s, set: {actor: chief, facts: {health: 0}}}
expect:
  - {always: archer.target == grunt, until: 119 ticks, note: a tie goes to the lowest id}
  - {first: archer.target == chief, at: 2s}
  - {always: archer.target == grunt, from: 3s}
