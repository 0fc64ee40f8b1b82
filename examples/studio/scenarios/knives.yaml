name: A ghoul throws once the thief is in reach, until it has no knife
duration: 6s
include: cast.part.yaml
actors:
  ghoul: {type: ghoul, position: [0, 0]}
  thief: {position: [7, 0]}
script:
  - {at: 500ms, teleport: {actor: thief, to: [5, 0]}}
expect:
  - in_order: [ghoul.failed(too_far), ghoul.done(throw), ghoul.done(throw), ghoul.failed(empty)]
  - {count: ghoul.done(throw), exactly: 2}
  - that: ghoul.facts.knives == 0
