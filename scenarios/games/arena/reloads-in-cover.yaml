name: A bot empties its magazine, reloads in cover, and comes back to finish
include: arena.part.yaml
duration: 12s
actors:
  red: {type: bot, position: [4.5, 2.5]}
  dummy: {type: dummy, position: [14.5, 1.5]}
expect:
  - states: {red: [patrol, engage, reload, investigate, engage, investigate, patrol]}
  - {count: red.started(fire), exactly: 5, note: five hits kill and the dead are left alone}
  - {count: red.started(fire), at_most: 1, per: 0.4s}
  - {always: "not line_of_sight(red, dummy)", from: red.done(take_cover), for: 1.5s}
  - that: dummy.facts.health == 0 and red.facts.ammo == 1
