name: Damage gives away a sniper who is far out of sight
tags: senses
duration: 3s
actors:
  guard: {position: [0, 0], sight: {range: 10}, senses: {damage: {memory: 1s}}}
  sniper: {position: [-80, 0]}
script:
  - {at: 1s, stimulus: {sense: damage, to: guard, by: sniper}}
expect:
  - first: guard.senses(sniper, damage) and guard.target == sniper
    at: 1s
  - first: guard.forgot(sniper)
    at: 2s
  - never: guard.sees(sniper) or guard.lost(sniper)
