name: One who is unlocking a door goes on when somebody else opens it
duration: 3s
world:
  legend: {D: {wall: door, opens_for: keys, call: unlock}}
  map: g..D..t
tasks:
  unlock: {takes: 3s}
actors:
  guard: {position: g, can: keys, brain: {do: {sequence: [{move_to: t}, idle]}}}
script:
  - {at: 1.5s, open: door}
expect:
  - in_order: [guard.started(unlock), guard.cancelled(unlock), guard.arrived]
