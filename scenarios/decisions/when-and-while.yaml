name: when is asked at the start, and while in every tick
duration: 3s
actors:
  bot:
    position: [0, 0]
    brain:
      facts: {power: true}
      do:
        sequence:
          - all:
              - {name: battery, when: power, wait: 2s}
              - fallback: [{name: mains, while: power, call: charge}, {check: true}]
          - fallback: [{name: again, when: power, wait: 1s}, {name: asleep, wait: 9s}]
tasks: {charge: {takes: never}}
script:
  - {at: 1s, set: {actor: bot, facts: {power: false}}}
expect:
  - {first: bot.cancelled(charge) and bot.failed(mains), at: 1s}
  - {first: bot.done(battery) and bot.started(asleep), at: 2s}
  - never: bot.started(again) or bot.failed(again)
