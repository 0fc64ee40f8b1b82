name: The door hides the thief until it opens
include: vault.part.yaml
duration: 3s
actors:
  guard: {type: guard, position: [11, 6], facing: east, patrol: [[11, 6]]}
  thief: {position: [17, 6]}
script:
  - {at: 1s, open: door}
expect:
  - {first: guard.sees(thief), at: 1s}
  - eventually: guard.did(caught)
