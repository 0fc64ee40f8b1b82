# The arena, its bots and its rules, which hold in every scenario that includes it.
budget: {sensors: 3, candidates: 64, rays: 16, steps: 128}
world:
  map: |
    ########################
    #a....................b#
    #......................#
    #....##....##....##....#
    #....##....##....##....#
    #..........##..........#
    #..........##..........#
    #..........##..........#
    #....##....##....##....#
    #....##....##....##....#
    #......................#
    #d....................c#
    ########################
types:
  bot:
    groups: bots
    sight: {range: 14, fov: 120}
    hearing: {range: 20, occlusion: 0.4}
    brain: bot.brain.yaml
  dummy: {facts: {health: 100}}
tasks:
  fire:
    then: {add: {actor: with.at, facts: {health: -20}}}
invariants:
  - always: used.sensors <= 3 and used.candidates <= 64 and used.rays <= 16 and used.steps <= 128
  - each: bots
    never: it.started(fire) and not it.sees_now(it.target)
    note: a shot needs a look from its own tick
  - each: bots
    never: it.started(fire) and not line_of_sight(it, it.target)
  - each: bots
    always: not it.exists or (it.facts.ammo >= 0 and clearance(it) >= 0.299)
  - each: bots
    always: not it.exists or it.facts.health > 0 or it.state == dead or it.entered(patrol)
    note: a bot that spawns with no health must first enter its start state
  - each: bots
    never: it.started(fire) and it.target.facts.health == 0
    note: the dead are left alone
