name: A patch keeps the call that is still there, and cancels the one that is gone
duration: 3s
tasks:
  aim: {takes: 2s, then: {add: {actor: self, facts: {shots: 1}}}}
  wave: {takes: 2s}
actors:
  towers:
    count: 2
    position: [0, 0]
    params: {rest: 9s}
    brain:
      params: {rest: 1s}
      facts: {shots: 0}
      do: {sequence: [{all: [{call: wave}, {name: aiming, call: aim}]}, {wait: $rest}]}
script:
  - {at: 1.5s, set: {actor: "towers[0]", facts: {tired: true}}}
  - at: 1s
    reload:
      actor: towers
      brain:
        facts: {tired: false, shots: 0}
        do: {sequence: [{check: true}, {all: [{name: lining_up, was: aiming, call: aim}]}, idle]}
  - {at: 1.25s, reload: {}}
expect:
  - {each: towers, first: it.cancelled(wave), at: 1s}
  - {each: towers, first: it.done(lining_up), at: 2s}
  - {each: towers, that: it.facts.shots == 1}
  - that: towers[0].facts.tired and not towers[1].facts.tired
