name: The guard sees the thief once the door opens, and grabs it
game: vault
include: guard.part.yaml
duration: 3s
world:
  legend: {D: {wall: door}}
  map: |
    #########
    #g..D..t#
    #########
actors:
  guard: {type: guard, position: g}
  thief: {position: t}
script:
  - {at: 1s, open: door}
expect:
  - {first: guard.sees(thief), at: 1s}
  - {count: guard.did(shout), exactly: 1}
  - {first: guard.did(grab), between: [2.6s, 2.7s], note: it runs 5 m at 3 m/s}
