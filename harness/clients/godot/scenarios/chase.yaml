name: The guard runs down a thief that steps into view, at any rate
include: vault.part.yaml
duration: 4s
rate: $hz
cases: {hz: [25, 60, 144]}
actors:
  guard: {type: guard, position: [2, 3], facing: east, patrol: [[2, 3]]}
  thief: {position: [12.1, 3]}
script:
  - {at: 0s, move: {actor: thief, to: [9, 3], speed: 2}}
expect:
  - first: guard.sees(thief)
    between: [1s, 1.1s]
    note: the thief has 2.1 m to go at 2 m/s
  - {whenever: guard.noticed(thief), then: guard.state == chase, within: 0.1s}
  - first: guard.did(caught)
    between: [2.8s, 2.95s]
    note: the guard then has 6.25 m to go at 3.5 m/s
  - that: guard.facts.alarms == 1
