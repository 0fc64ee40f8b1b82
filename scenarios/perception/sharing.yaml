name: A lookout tells the teammate in earshot, who tells nobody
tags: senses
duration: 1s
types:
  sentry: {team: watch, share: {range: 10}}
actors:
  lookout: {type: sentry, position: [0, 0], sight: {range: 10}}
  runner: {type: sentry, position: [-9, 0]}
  captain: {type: sentry, position: [-18, 0]}
  thief: {position: [5, 0], spawned: false}
script:
  - {at: 0.5s, spawn: thief}
expect:
  - first: runner.knows(thief) and runner.target == thief
    at: 31 ticks
  - never: runner.sees(thief) or captain.knows(thief)
