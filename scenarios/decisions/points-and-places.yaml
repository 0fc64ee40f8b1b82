name: A brain written in place can name the scenario's places, which come before its own words
duration: 4s
places: {home: [6, 0]}
tasks:
  slap: {then: {add: {actor: with.at, facts: {bruises: 1}}}}
actors:
  bot:
    position: [0, 0]
    sight: {range: 20, fov: 360, groups: visitors}
    brain:
      facts: {patience: 500ms, gap: 0}
      queries:
        spare: {generate: here, tests: {test: distance, score: {curve: falling}}}
      states:
        visit:
          do:
            sequence:
              - move_to: home
              - face: north
              - set: {gap: "distance(target, [6, 8])"}
              - call: {task: slap, with: {at: target}}
  ghost: {position: [0, 0], groups: visitors}
  boxer: {position: [9, 9], facts: {bruises: 0}}
expect:
  - that: bot.position ~= [6, 0] +- 0.011 and bot.facing ~= [0, -1]
  - that: bot.facts.gap == 10 and bot.facts.patience == 0.5
  - that: best(spare, bot) ~= bot.position
  - {eventually: bot.done(slap), note: the slap does nothing to one who has no bruises}
