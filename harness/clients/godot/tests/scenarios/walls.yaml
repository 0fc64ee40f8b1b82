name: Built walls have their outline, height and layers, and a door that the game opens is reported
include: yard.part.yaml
duration: 5s
world:
  walls:
    gate: {min: [2, -1], max: [2.2, 0.5], tags: door}
    fence: {min: [4, -3], max: [4.2, 1], height: 1}
    glass: {polygon: [[6, -3], [6.2, -3], [6.2, 1]], blocks: movement}
actors:
  sentry: {facts: {awake: false}}
  burglar: {position: [8, 0]}
script:
  - {at: 0.25s, open: gate}
  - {at: 0.5s, close: gate}
  - {at: 1s, send: {name: unlock}}
  - {at: 1s, set: {actor: sentry, facts: {awake: true}}}
expect:
  - {first: sentry.sees(burglar), at: 0.25s}
  - {first: sentry.lost(burglar), at: 0.5s}
  - always: sentry.sees(burglar) == line_of_sight(sentry, burglar)
  - states: {sentry: [watch, give_chase, watch]}
  - {first: sentry.started(run), at: 1s}
  - eventually: sentry.z > 1.25
    note: it goes round the south end of the fence
  - that: distance(sentry, burglar) < 1.1
