name: all waits for every child, and race for the first
duration: 5s
actors:
  bot:
    position: [0, 0]
    brain:
      do:
        sequence:
          - {name: both, all: [{wait: 0.5s}, {wait: 1s}]}
          - {name: either, race: [{name: tortoise, wait: 9s}, {name: hare, wait: 1s}]}
          - name: spoilt
            all: [{name: bystander, wait: 9s}, {wait: 1s, invert: true}]
expect:
  - {first: bot.done(both), at: 1s}
  - {first: bot.done(either) and bot.done(hare) and bot.cancelled(tortoise), at: 2s}
  - {first: bot.failed(spoilt) and bot.cancelled(bystander), at: 3s}
  - {first: bot.started(both), from: 1 ticks, at: 181 ticks, note: a brain that ends starts again}
