name: A second movement task fails the first
duration: 2s
world: {size: [20, 5]}
actors:
  bot:
    position: [10, 2]
    brain:
      do:
        all:
          - {name: east, move_to: [19, 2], optional: true}
          - sequence: [{wait: 1s}, {name: west, move_to: [1, 2]}]
expect:
  - {first: bot.failed(replaced), at: 1s}
  - that: bot.active(west) and not bot.active(east) and bot.position ~= [10, 2] +- 0.01
