name: The guard sees through a door only while it is open, and can't pass it once it shuts
game: gallery
include: guard.part.yaml
duration: 6s
world:
  legend: {D: {wall: door}}
  map: |
    ###########
    #g....D..t#
    ###########
actors:
  guard: {type: guard, position: g}
  thief: {position: t}
script:
  - {at: 1s, open: door}
  - {at: 2s, close: door}
expect:
  - {first: guard.sees(thief), at: 1s}
  - {first: guard.lost(thief), at: 2s}
  - {first: guard.forgot(thief), between: [4.95s, 5.05s], note: it remembers for 3 s}
  - states: {guard: [watch, chase, search, watch]}
  - always: distance(guard, door) >= 0.29
