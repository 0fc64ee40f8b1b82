# The archer shoots within 6 m and closes in from 6.02 m. In between it does nothing.
duration: 3 ticks
params: {spot: [12, 12]}
vary:
  spot: {inside: {min: [0, 0], max: [20, 20]}}
world: {size: [20, 20]}
actors:
  archer:
    position: [10, 10]
    sight: {range: 15, fov: 360}
    brain:
      states: {rest: {}, shoot: {}, close_in: {do: {chase: target}}}
      transitions:
        - {to: shoot, when: sees_target and target.distance <= 6}
        - {to: close_in, when: sees_target and target.distance > 6.02}
  deer: {position: $spot}
invariants:
  - that: archer.state != rest
