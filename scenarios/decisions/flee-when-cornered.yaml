name: A cornered fleer runs past the threat at once, as there is no other way
duration: 4s
cases: {kind: [grid, corners]}
world:
  navigation: {kind: $kind}
  map: |
    ######..........
    #d.w............
    ######..........
actors:
  deer: {position: d, brain: {do: {sequence: [{flee: {from: w, distance: 6}}, idle]}}}
expect:
  - {that: deer.speed > 0, at: 1 ticks}
  - that: distance(deer, w) >= 6 and deer.plans == 1
