name: One with keys opens the door if that is quicker than the way round
duration: 6s
cases: [{takes: 0.5s, opens: true}, {takes: 5s, opens: false}]
world:
  legend: {D: {wall: door, opens_for: keys, takes: $takes}}
  map: |
    g..D..t
    ...#...
    ...#...
    ...#...
    .......
actors:
  guard: {position: g, can: keys, brain: {do: {sequence: [{move_to: t}, idle]}}}
expect:
  - that: guard.position ~= t +- 0.02
  - that: door.open == $opens and (guard.travelled < 6.1) == $opens
