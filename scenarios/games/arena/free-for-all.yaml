name: Four bots fight until one is left
include: arena.part.yaml
duration: 15s
actors:
  red: {type: bot, position: a, patrol: [b, c, d, a]}
  blue: {type: bot, position: b, facing: west, patrol: [a, d, c, b], speed: 2.5}
  green: {type: bot, position: c, facing: north, patrol: [d, b, a, c], params: {aim_time: 0.5s}}
  gold: {type: bot, position: d, patrol: [c, a, b, d], params: {aim_time: 0.3s, magazine: 2}}
expect:
  - that: count(bots, it.state == dead) == 3
  - eventually: any(bots, it.done(take_cover))
  - {each: bots, eventually: it.entered(engage)}
  - {each: bots, always: it.waited <= 3 ticks, note: eight sensors share three visits a tick}
