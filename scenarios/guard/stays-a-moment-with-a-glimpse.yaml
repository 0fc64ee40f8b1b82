name: A guard that gets a glimpse keeps up the chase for a quarter of a second
tags: [guard, sight]
include: warehouse.part.yaml
duration: 0.5s
actors:
  guard: {type: guard, position: a, facing: b}
  thief: {position: [8.5, 1.5]}
script:
  - {at: 3 ticks, teleport: {actor: thief, to: n}}
expect:
  - {first: guard.entered(pursue), at: 1 ticks}
  - {first: guard.entered(last_seen), at: 16 ticks}
