name: A better target takes a slot from a worse one, and equals keep theirs
tags: memory
duration: 2s
teams: {neutral: [watch, town]}
types:
  guard: {team: watch, tracks: {slots: 2}, sight: {range: 12, attitudes: [hostile, neutral]}, hearing: {range: 12}}
actors:
  # Three posts, out of each other's range.
  gate: {type: guard, position: [0, 0]}
  mob: {count: 3, position: [8, 1]}
  boss: {position: [2, 0], priority: 9}

  market: {type: guard, position: [0, 100]}
  shoppers: {count: 3, position: [8, 101], team: town, priority: 9}
  thief: {position: [2, 100]}

  square: {type: guard, position: [0, 200]}
  strollers: {count: 3, position: [8, 201], team: town}
  prowler: {position: [-2, 200]}
script:
  - {at: 1s, teleport: {actor: thief, to: [-5, 100]}}
  - {at: 0.5s, every: 0.5s, noise: {by: prowler, radius: 10}}
expect:
  - always: gate.sees(boss) and gate.target == boss and gate.tracks == 2
  - {always: market.sees(thief), until: 0.9s}
  - always: market.target == thief
  - {always: square.target == prowler, from: 0.5s}
  # One for each guard, and none back again.
  - that: total.evicted == 3
