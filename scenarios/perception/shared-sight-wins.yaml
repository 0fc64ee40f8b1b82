name: A teammate's sight outranks another's hearing, and a live look a delayed one, whoever tells first
duration: 2s
types:
  eye: {position: [0, 0], team: red, sight: {range: 30}, share: {range: 20}}
  ear: {position: [0, 0], team: red, hearing: {range: 30}, share: {range: 20}}
actors:
  first_ear: {type: ear}
  camera: {type: eye, sight: {range: 30, delay: 0.5s}}
  lookout: {type: eye}
  last_ear: {type: ear}
  mate: {position: [0, 5], team: red}
  thief: {position: [8, 0]}
script:
  - {at: 0s, move: {actor: thief, to: [20, 0], speed: 3}}
  - {at: 1s, noise: {by: thief, position: [-10, 0], radius: 30}}
expect:
  - {always: mate.last_known(thief) ~= thief +- 0.06, from: 1 tick}   # a tick behind
