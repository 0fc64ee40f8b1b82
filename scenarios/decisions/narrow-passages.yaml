name: A narrow passage is room enough to flee and to wander
duration: 6s
cases: {kind: [grid, corners]}
world:
  navigation: {kind: $kind}
  map: |
    ##############
    #.a..........#
    ##############
    #.b..........#
    ##############
actors:
  coward: {position: a, brain: {do: {sequence: [{flee: {from: [1.5, 1.2], distance: 4}}, idle]}}}
  stroller: {position: b, brain: {do: {wander: {radius: 10}}}}
expect:
  - {eventually: coward.done(flee), until: 1.5s}
  - that: distance(coward, [1.5, 1.2]) ~= 4.02 +- 0.02
  - never: stroller.failed(wander)
  - that: stroller.travelled > 3
