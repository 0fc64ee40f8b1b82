name: invert, optional and timeout change how a task ends
duration: 3s
actors:
  bot:
    position: [0, 0]
    brain:
      facts: {armed: false}
      do:
        sequence:
          - {name: unarmed, invert: true, check: armed}
          - {name: just_in_time, timeout: 1s, wait: 1s}
          - {name: too_slow, optional: true, timeout: 1s, wait: 61 ticks}
          - idle
expect:
  - {that: bot.failed(check) and bot.done(unarmed), at: 0s}
  - {first: bot.done(just_in_time), at: 1s}
  - {first: bot.failed(timeout), at: 2s}
  - {first: bot.done(too_slow), at: 2s}
