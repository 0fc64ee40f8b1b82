name: A noise that waited is as old as it is, and moves no newer position
duration: 5s
types: {man: {team: watch, share: {range: 50}}}
actors:
  ann: {type: man, position: [0, 0], hearing: {range: 20}}
  bob: {type: man, position: [-30, 0], hearing: {range: 1}}
  cat: {team: watch, position: [-30, 5], senses: {touch: {}}}
  thief: {position: [5, 0]}
script:
  - {at: 0.5s, budget: {sensors: 0}}
  - {at: 1s, noise: {by: thief, radius: 10}}
  - {at: 2s, stimulus: {sense: touch, to: cat, by: thief, position: [-33, 0]}}
  - {at: 4s, budget: {sensors: 100}}
expect:
  - {that: ann.age(thief) == 3.5s and bob.age(thief) == 209 ticks, at: 4.5s}
  - {that: "bob.last_known(thief) ~= [5, 0] and cat.last_known(thief) ~= [-33, 0]", at: 4.5s}
  - {that: cat.age(thief) == 2.5s, at: 4.5s}
