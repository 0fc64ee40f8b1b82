name: move_to reads a fact once, and chase follows it
duration: 8s
world: {size: [20, 5]}
actors:
  once:
    position: [1, 2]
    brain: {facts: {flag: [7, 2]}, do: {sequence: [{move_to: flag}, idle]}}
  always:
    position: [1, 2]
    brain: {facts: {flag: [7, 2]}, do: {chase: flag}}
script:
  - {at: 1s, set: {actor: once, facts: {flag: [10, 2]}}}
  - {at: 1s, set: {actor: always, facts: {flag: [10, 2]}}}
  - {at: 5s, set: {actor: always, facts: {flag: [16, 2]}}}
expect:
  - that: once.position ~= [7, 2] +- 0.011
  - {always: "always.position ~= [9, 2] +- 0.06", from: 3s, until: 5s}
  - that: always.position ~= [15, 2] +- 0.06
  - never: always.done(chase)
