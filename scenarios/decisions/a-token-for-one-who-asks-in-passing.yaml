name: An agent that asks for a token only now and then gets its turn
duration: 10s
squads:
  quick: {tokens: {attack: 1}}
  slow: {tokens: {attack: 1}}
  stepwise: {tokens: {attack: 1}}
  gone: {tokens: {attack: 1}}
types:
  eager: {brain: {do: {priority: [{holding: attack, wait: 1s}, idle]}}}
  brisk: {brain: {do: {fallback: [{holding: attack, wait: 1s}, {wait: 0.37s}]}}}
actors:
  ann: {type: brisk, squad: quick, position: [0, 0]}
  bob: {type: brisk, squad: quick, position: [3, 0]}
  cid: {type: eager, squad: slow, position: [0, 3]}
  dee:
    squad: slow
    position: [3, 3]
    brain: {do: {fallback: [{holding: attack, wait: 1s}, {wait: 2.5s}]}}
  eve: {type: eager, squad: stepwise, position: [0, 6]}
  fay:
    squad: stepwise
    position: [3, 6]
    brain: {do: {sequence: [{wait: 0.37s}, {holding: attack, wait: 1s}]}}
  gus: {type: eager, squad: gone, position: [0, 9]}
  hal:
    squad: gone
    position: [3, 9]
    brain: {do: {fallback: [{holding: attack, wait: 1s}, idle]}}
expect:
  # The token is free from 1 s, and each takes it when it next asks.
  - {first: bob.holds(attack), between: [1s, 1.4s]}
  - {first: fay.holds(attack), between: [1s, 1.4s]}
  - {eventually: ann.holds(attack), from: 2s, until: 2.8s}
  # Her first place lapses. The one that she takes at 2.5 s is kept until she is back.
  - {first: dee.holds(attack), between: [5s, 5.1s]}
  # One who never comes back holds nobody up.
  - never: hal.holds(attack)
  - {always: gus.holds(attack), from: 1.1s, until: 2s}
  - {eventually: gus.holds(attack), from: 9s}
