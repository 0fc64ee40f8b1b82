name: A query with `every` keeps a spot fresh for a chase to follow
duration: 6s
world: {size: [30, 12]}
actors:
  escort:
    position: [2, 6]
    sight: {range: 30, fov: 360}
    brain:
      facts: {spot: [2, 6]}
      queries:
        flank:
          generate: {ring: {around: target, radius: 3, count: 4}}
          tests: {test: distance, to: home, score: {range: [0, 50], curve: falling}}
      do:
        all:
          - query: {run: flank, into: spot, every: 1s}
          - chase: {to: spot, within: 0.1}
  suspect: {position: [8, 6]}
script:
  - {at: 2.5s, teleport: {actor: suspect, to: [14, 6]}}
expect:
  - {always: "escort.facts.spot == [5, 6]", until: 179 ticks}
  - {first: "escort.facts.spot == [11, 6]", at: 3s}
  - that: escort.position ~= [11, 6] +- 0.11
  - never: escort.done(query)
