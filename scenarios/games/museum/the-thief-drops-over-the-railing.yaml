name: A thief drops from the balcony, where the guard cannot follow
include: museum.part.yaml
duration: 5s
actors:
  guard: {position: [16, 4, 3], facing: west}
  thief: {position: [8, 4, 3]}
script:
  - {at: 0s, walk: {actor: thief, to: [8, 0, 12]}}
expect:
  - {first: thief.y == 0, between: [0.7s, 0.85s]}
  - in_order: [guard.entered(pursue), guard.entered(last_seen), guard.entered(radio)]
  - always: guard.y == 4
