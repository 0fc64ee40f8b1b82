name: A guard that steps off a thief does not change its mind in every tick
tags: [guard, sight]
include: warehouse.part.yaml
duration: 3s
actors:
  guard: {type: guard, position: n, facing: north, separation: {distance: 0.8}}
  thief: {position: [3, 6]}
script:
  - {at: 1s, teleport: {actor: thief, to: n}}
expect:
  - {first: guard.entered(pursue), at: 1s}
  - {count: guard.entered(last_seen), at_most: 2, per: 0.5s}
  - that: guard.state == pursue
