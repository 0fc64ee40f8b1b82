name: A query round an actor that the agent does not know finds nothing
duration: 1s
cases:
  generator:
    - {ring: {around: foe, radius: 2}}
    - {grid: {around: target, extent: 2}}
    - {cone: {from: noise, range: 3, fan: 90}}
    - {cone: {toward: target, range: 3, fan: 90}}
actors:
  guard:
    position: [0, 0]
    brain:
      facts: {foe: thief, spot: none}
      queries: {near: {generate: $generator, tests: [{test: distance, score: {range: [0, 9]}}]}}
      do: {fallback: [{query: {run: near, into: spot}}, idle]}
  thief: {position: [8, 0]}
expect:
  - {first: guard.failed(no_point), at: 0s}
  - always: guard.facts.spot == none
