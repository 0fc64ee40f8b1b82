name: A chaser goes round a fence that its goal has slipped across
duration: 8s
cases: {kind: [grid, corners], when: [0.5s, 3s], reach: [0.3, 1]}
world:
  size: [20, 12]
  navigation: {kind: $kind}
  walls: {fence: {min: [10, 0], max: [10.02, 6], blocks: [movement]}}
actors:
  hound:
    position: [4, 3.5]
    sight: {range: 20, fov: 360}
    params: {near: $reach}
    brain: {params: {near: 1}, do: {chase: {to: target, within: $near}}}
  mouse: {position: [9.85, 3.5], radius: 0.1}
script:
  - {at: $when, teleport: {actor: mouse, to: [10.2, 3.5]}}
expect:
  - never: hound.failed(chase)
  - that: hound.x > 10.02 and distance(hound, mouse) <= $reach
