name: Of two utility options with one name, the score is the latest
duration: 2s
actors:
  bot:
    position: [0, 0]
    brain:
      facts: {rage: 0.2}
      start: field
      states:
        camp: &fight {do: {utility: [{name: attack, score: [of: rage], idle: {}}]}}
        field: *fight
      transitions: [{from: field, to: camp, after: 0.5s}, {from: camp, to: field, after: 1s}]
script:
  - {at: 1s, set: {actor: bot, facts: {rage: 0.5}}}
  - {at: 1.75s, set: {actor: bot, facts: {rage: 0.9}}}
expect:
  - {that: bot.score(attack) ~= 0.5, at: 1.25s}
  - {that: bot.score(attack) ~= 0.9, at: 1.9s}
