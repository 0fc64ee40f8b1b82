name: A cooldown counts from the task's end, however it ended
duration: 4s
actors:
  bot:
    position: [0, 0]
    brain:
      facts: {stunned: false}
      do: {name: dash, while: not stunned, cooldown: 1s, wait: 0.5s}
script:
  - {at: 1.75s, set: {actor: bot, facts: {stunned: true}}}
  - {at: 2s, set: {actor: bot, facts: {stunned: false}}}
expect:
  - {first: bot.started(dash), from: 1 ticks, at: 1.5s}
  - {first: bot.started(dash), from: 1.6s, at: 2.75s}
