name: A wide body is not sent down a passage that it would stick in
duration: 3s
cases: {kind: [grid, corners]}
world:
  navigation: {kind: $kind}
  map: |
    .....####
    .....####
    .a.....b#
    .....####
    .....####
actors:
  ogre: {position: a, radius: 0.6}
  pikeman: {position: a, radius: 0.6, brain: {do: {sequence: [{move_to: {to: b, within: 3}}, idle]}}}
script:
  - {at: 0s, walk: {actor: ogre, to: b}}
expect:
  - {first: ogre.failed(goal_blocked), at: 0s}
  - that: ogre.travelled == 0 and distance(pikeman, b) ~= 2.99 +- 0.01
