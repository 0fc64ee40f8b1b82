name: The player follows the script, and its own code never runs
include: yard.part.yaml
duration: 2s
actors:
  sentry: {facing: [3, 4]}
script:
  - {at: 0.5s, move: {actor: burglar, to: [11, -2], speed: 2}}
expect:
  - always: burglar.facts.steps == 0
  - {that: "burglar.position ~= [11, 0, -1] and burglar.facts.pace ~= 2", at: 1s}
  - that: burglar.position ~= [11, 0, -2] and burglar.facing ~= [0, -1] and burglar.facts.pace == 0
  - that: sentry.facing ~= [0.6, 0.8] and sentry.y ~= 0
  - that: sentry.facts.home ~= [0, 0.9, 0]
    note: it was in place before it was ready
