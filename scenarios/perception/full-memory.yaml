name: A full memory evicts its stalest track, or rejects the newcomer
tags: memory
duration: 2s
types:
  listener: {position: [0, 0], team: watch, hearing: {range: 10}}
actors:
  fickle: {type: listener, tracks: {slots: 2}}
  stubborn: {type: listener, tracks: {slots: 2, when_full: reject}}
  ann: {position: [1, 0]}
  bob: {position: [2, 0]}
  cy: {position: [3, 0]}
script:
  - {at: 0.5s, noise: {by: ann, radius: 10}}
  - {at: 1s, noise: {by: bob, radius: 10}}
  - {at: 1.5s, noise: {by: cy, radius: 10}}
expect:
  - that: not fickle.knows(ann) and fickle.knows(bob) and fickle.knows(cy)
  - that: stubborn.knows(ann) and stubborn.knows(bob) and not stubborn.knows(cy)
  - that: total.evicted == 1 and total.rejected == 1
