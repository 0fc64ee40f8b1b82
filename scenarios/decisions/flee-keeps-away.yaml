name: A fleer with a free passage north does not run through the threat
duration: 10s
cases: {kind: [grid, corners], steps: [50, 100000]}
budget: {steps: $steps}
world:
  navigation: {kind: $kind}
  map: |
    #####.##########
    #####.##########
    #####.##########
    #####.##########
    #####.##########
    #####.##########
    #####.##########
    #####.##########
    #####.##########
    #####.##########
    #####.##########
    #####.#.........
    ###w.d#.........
    ###.###.........
    ###.............
actors:
  deer: {position: d, sight: {range: 12, fov: 360}, brain: {do: {sequence: [{flee: {from: target, distance: 8}}, idle]}}}
  wolf: {position: w}
expect:
  - {that: "reachable(d, [5.5, 3.5]) and distance([5.5, 3.5], wolf) > 8", at: 0s}
  - that: distance(deer, wolf) >= 7.99
  - always: distance(deer, wolf) >= 1.8
  - {count: deer.planned, exactly: 1}
