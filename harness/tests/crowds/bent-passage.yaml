name: The lower priority backs out round two bends
cases: {first: [1, -1]}
duration: 45s
world:
  map: |
    #################
    #...#########...#
    #.a.....#####...#
    #...###.#####...#
    #...###.......b.#
    #...#########...#
    #################
types:
  walker: {solid: true, speed: 1.5, groups: folk}
actors:
  ann: {type: walker, position: a, avoid: {priority: $first}, brain: {do: {sequence: [{name: cross, move_to: {to: b, within: 0.3}}, idle]}}}
  bob: {type: walker, position: b, brain: {do: {sequence: [{name: cross, move_to: {to: a, within: 0.3}}, idle]}}}
expect:
  - {pairs: folk, always: "distance(it, other) >= 0.599"}
  - {each: folk, eventually: it.done(cross)}
  - that: (ann.travelled < bob.travelled) == ($first > 0)
