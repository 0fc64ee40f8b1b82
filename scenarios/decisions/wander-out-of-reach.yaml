name: wander fails where its circle is walled off
duration: 3s
cases: {kind: [grid, corners]}
world:
  navigation: {kind: $kind}
  map: |
    ##############
    #.a..#.....b.#
    ##############
actors:
  stroller: {position: a, brain: {do: {sequence: [{wander: {radius: 3, around: b}, optional: true}, idle]}}}
expect:
  - eventually: stroller.failed(no_route)
  - that: stroller.travelled == 0
