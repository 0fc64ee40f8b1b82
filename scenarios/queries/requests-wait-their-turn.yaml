name: Two queries are under way at once, and the third waits
duration: 20 ticks
budget: {candidates: 2, queries: 2}
regions: {yard: {min: [0, 0], max: [5, 5]}}
actors:
  scouts:
    count: 3
    position: yard
    brain:
      facts: {spot: [0, 0]}
      queries:
        around: {generate: {ring: {radius: 2, count: 8}}, tests: {test: angle, score: {range: [0, 180]}}}
      do: {sequence: [{query: {run: around, into: spot}}, idle]}
expect:
  # 24 points take ticks 0 to 11. A brain may see its answer a tick after the last is tested.
  - {first: "scouts[0].done(query)", between: [6 ticks, 8 ticks]}
  - {first: "scouts[1].done(query)", between: [7 ticks, 9 ticks]}
  - {first: "scouts[2].done(query)", between: [11 ticks, 12 ticks]}
  - that: total.candidates == 24
