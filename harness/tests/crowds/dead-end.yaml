name: One that has driven another into a dead end lets it out
duration: 30s
world:
  map: |
    ############
    #....#######
    #.o.a.....b#
    #....#######
    ############
types:
  walker: {solid: true, speed: 1.5, groups: folk}
actors:
  ann: {type: walker, position: a, avoid: {priority: 1}, brain: {do: {sequence: [{name: cross, move_to: {to: b, within: 0.1}}, idle]}}}
  bob: {type: walker, position: b, brain: {do: {sequence: [{name: cross, move_to: {to: o, within: 0.3}}, idle]}}}
expect:
  - {pairs: folk, always: "distance(it, other) >= 0.599"}
  - {each: folk, eventually: it.done(cross)}
