name: A noise waits five seconds for a listener that has had no turn
tags: [hearing, budget]
duration: 7s
budget: {sensors: 0}
actors:
  guard: {position: [0, 0], hearing: {range: 10}}
script:
  - {at: 1s, noise: {name: old, position: [3, 0], radius: 10}}
  - {at: 2s, noise: {name: recent, position: [3, 0], radius: 10}}
  - {at: 6s, budget: {sensors: 1}}
expect:
  - never: guard.heard(old)
  - first: guard.heard(recent)
    at: 6s
