name: Searches finish while a door never stops moving
duration: 12s
budget: {steps: 3}
world:
  map: |
    .a....#.....
    .a....D...b.
    .a....#.....
    ......#.....
    ............
  legend: {D: {wall: door}}
regions:
  east: {min: [7, 0], max: [12, 5]}
actors:
  one: {position: "a[0]"}
  two: {position: "a[1]"}
  three: {position: "a[2]"}
script:
  - {at: 0s, every: 2 ticks, open: door}
  - {at: 1 ticks, every: 2 ticks, close: door}
  - {at: 0s, walk: {actor: one, to: b}}
  - {at: 0s, walk: {actor: two, to: b}}
  - {at: 0s, walk: {actor: three, to: b}}
expect:
  - always: used.steps <= 3
  - that: one.inside(east) and two.inside(east) and three.inside(east)
