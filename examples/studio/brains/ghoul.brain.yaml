facts: {knives: 2, lit: false}
states:
  lurk: {do: idle}
  throw: {do: {call: {task: throw, with: {at: target}}}, done: recover, failed: recover}
  recover: {do: {wait: 1s}, done: lurk}
  cower: {do: idle}
transitions:
  - {to: cower, when: lit}
  - {from: cower, to: lurk}
  - {from: lurk, to: throw, when: senses(tremor)}
