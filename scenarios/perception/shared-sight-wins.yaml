name: A teammate's sight outranks another's hearing, whoever tells first
duration: 2s
types:
  eye: {position: [0, 0], team: red, sight: {range: 30}, share: {range: 20}}
  ear: {position: [0, 0], team: red, hearing: {range: 30}, share: {range: 20}}
actors:
  first_ear: {type: ear}
  lookout: {type: eye}
  last_ear: {type: ear}
  mate: {position: [0, 5], team: red}
  thief: {position: [8, 0]}
script:
  - {at: 1s, noise: {by: thief, position: [-10, 0], radius: 30}}
expect:
  - {always: "mate.last_known(thief) ~= [8, 0]", from: 1 tick}
