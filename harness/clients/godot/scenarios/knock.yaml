name: The guard goes round the crate to a knock, looks about, and goes back
include: vault.part.yaml
duration: 9s
actors:
  guard: {type: guard, position: [6, 6], facing: north, patrol: [[6, 6]]}
  thief: {position: [18, 2]}
script:
  - {at: 0.5s, noise: {position: [11, 6], radius: 8}}
expect:
  - states: {guard: [patrol, investigate, search, patrol]}
  - {whenever: guard.entered(search), then: "guard.position ~= [11, 6] +- 0.1", within: 0s}
  - always: distance(guard, crate) > 0.3
  - that: guard.position ~= [6, 6] +- 0.1
