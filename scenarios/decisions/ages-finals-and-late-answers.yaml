name: A brain gives up on a stale target by a failed final state, and the late answer is dropped
duration: 3s
tasks:
  radio: {takes: never}
actors:
  guard:
    position: [0, 0]
    sight: {range: 10}
    brain:
      states:
        hunt:
          states: {report: {do: {call: radio}}, give_up: {final: failed}}
          transitions: [{to: give_up, when: target.age >= 1s}]
          done: proud
          failed: sulk
        proud: {}
        sulk: {}
  thief: {position: [5, 0]}
script:
  - {at: 0.5s, teleport: {actor: thief, to: [50, 0]}}   # last seen in tick 29
  - {at: 2s, finish: {actor: guard, task: radio}}
expect:
  - {first: guard.cancelled(radio), at: 89 ticks}
  - {states: {guard: [hunt, sulk]}}
  - {first: total.dropped == 1, at: 2s}
