duration: 8s
world:
  size: [30, 20]
  walls:
    cart: {min: [2, 0], max: [3, 4], unmapped: true}
actors:
  mule: {position: [1.7, 2], team: wild, brain: {do: {move_to: [5, 2]}}}
  wolf:
    position: [3, 10]
    team: wild
    sight: {range: 15, fov: 360}
    brain:
      states:
        rest: {}
        hunt: {do: {chase: target}}
        back: {do: {move_to: home}, done: rest}
      transitions:
        - {to: back, when: home.distance > 10}
        - {to: hunt, when: sees_target}
  hiker: {position: [16, 10]}
invariants:
  - always: wolf.exists
