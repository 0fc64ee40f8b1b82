name: A shot carries 20 m in the open, and 8 m through a wall
include: arena.part.yaml
duration: 10s
places: {shot: [9.5, 6.5]}
types:
  bot: {team: blue, facing: north}
actors:
  in_the_open: {type: bot, position: [1.35, 6.5]}
  close_behind: {type: bot, position: [17.4, 6.5]}
  far_behind: {type: bot, position: [17.6, 6.5]}
script:
  - {at: 1s, noise: {name: bang, position: shot, radius: 20, category: shot}}
expect:
  - states:
      in_the_open: [patrol, investigate, patrol]
      close_behind: [patrol, investigate, patrol]
      far_behind: [patrol]
  - {first: close_behind.heard(bang), between: [1s, 62 ticks], note: six sensors share three visits a tick}
  - never: far_behind.heard(bang)
  - that: distance(in_the_open, shot) <= 1.001 and distance(close_behind, shot) <= 1.001
