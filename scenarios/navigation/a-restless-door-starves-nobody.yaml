name: Searches finish while a door never stops moving
duration: 1s
budget: {steps: 3}
world:
  map: |
    .a....#.....
    .a....D...b.
    .a....#.....
    ......#.....
    ............
  legend: {D: {wall: door}}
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
  - in_order: [one.planned, two.planned, three.planned]
  - that: one.speed > 0 and two.speed > 0 and three.speed > 0
