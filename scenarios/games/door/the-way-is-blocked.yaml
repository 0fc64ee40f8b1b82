name: A guard gives up when a crate stands on the doorstep, or on its post
include: hall.part.yaml
duration: 4s
params: {from: [7, 2], to: [8, 3], blocked: approach}
cases:
  - {}
  - {from: [11, 2], to: [12, 3], blocked: go_through}
world:
  walls:
    crate: {min: $from, max: $to}
expect:
  - eventually: guard.left($blocked) and guard.failed(goal_blocked)
  - that: guard.state == give_up
