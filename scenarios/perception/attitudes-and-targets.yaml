name: A turret keeps its target until a higher rank appears, and spares the neutral
tags: targets
duration: 4s
teams: {neutral: [[base, town]]}
actors:
  turret: {position: [0, 0], team: base, sight: {range: 10}}
  mechanic: {position: [1, 0], team: base}
  trader: {position: [2, 0], team: town}
  scout: {position: [8, 0]}
  runner: {position: [4, 0], spawned: false}
  tank: {position: [9, 0], priority: 5, spawned: false}
script:
  - {at: 1s, spawn: runner}
  - {at: 2s, spawn: tank}
  - {at: 3s, despawn: tank}
expect:
  - always: turret.sees(trader) and not turret.knows(mechanic)
  - always: turret.target == scout
    until: 119 ticks
  - first: turret.target == tank
    at: 2s
  - first: turret.target == runner           # the nearer of the two that are left
    at: 3s
