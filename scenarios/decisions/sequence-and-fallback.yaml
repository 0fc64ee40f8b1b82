name: A sequence stops at a failure, and a fallback at a success
duration: 2s
actors:
  cook:
    position: [0, 0]
    brain:
      facts: {eggs: 0}
      states:
        cooking:
          do:
            fallback:
              - name: omelette
                sequence: [{wait: 0.5s}, {check: eggs > 0}, {name: fry, wait: 1s}]
              - {name: toast, wait: 1s}
              - {name: go_hungry, wait: 1s}
          done: fed
        fed: {}
expect:
  - {first: cook.failed(omelette) and cook.started(toast), at: 0.5s}
  - {first: cook.entered(fed), at: 1.5s}
  - never: cook.started(fry) or cook.started(go_hungry)
