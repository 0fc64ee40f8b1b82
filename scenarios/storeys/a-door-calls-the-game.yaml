name: A door's task may fail, and then the door stays shut
duration: 4s
world:
  legend: {D: {wall: door, opens_for: keys, call: unlock}}
  map: g..D..t
tasks:
  unlock: {takes: 1s, fails: wrong_key}
actors:
  guard: {position: g, can: keys, brain: {states: {go: {do: {move_to: t}, failed: stuck}, stuck: {}}}}
expect:
  - in_order: [guard.started(unlock), guard.failed(wrong_key)]
  - always: not door.open and guard.x < 3
