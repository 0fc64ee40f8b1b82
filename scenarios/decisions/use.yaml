name: Another brain file runs as a subtree, and shares its facts
duration: 3s
actors:
  caller:
    position: [0, 0]
    brain:
      states:
        knocking: {do: {use: knock.brain.yaml, repeat: 2}, done: leaving}
        leaving: {}
expect:
  - {first: caller.facts.knocks == 2, at: 61 ticks}
  - {first: caller.done(use), at: 1s}
  - {count: caller.started(use), exactly: 2}
  - {first: caller.entered(leaving), at: 121 ticks}
