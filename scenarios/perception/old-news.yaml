name: What arrives late does not move a track back
duration: 4s
actors:
  two_eyed: {position: [0, 0], team: watch, sight: [{range: 12, delay: 1s}, {range: 6}]}
  slow_eared: {position: [8, 0], team: watch, sight: {range: 1, fov: 360}, hearing: {range: 30, every: 3s}}
  slow_teller: {position: [0, 0], team: pair, sight: {range: 12, delay: 1s}, share: {range: 5}}
  blinker: {position: [0, 0], team: pair, sight: {range: 12, every: 0.25s}}
  thief: {position: [10, 0]}
teams: {friendly: [[watch, pair]]}
script:
  - {at: 0s, move: {actor: thief, to: [1, 0], speed: 3}}
  - {at: 0.6s, noise: {name: step, by: thief, radius: 30}}
expect:
  - {always: two_eyed.last_known(thief) ~= thief, from: 1.5s}
  - {eventually: slow_eared.heard(step), from: 1.1s}
  - that: slow_eared.last_known(thief) ~= [7, 0]                        # where it left its sight, at 1 s
  - {always: blinker.last_known(thief) ~= thief +- 0.76, from: 0.25s}   # 0.25 s at 3 m/s
