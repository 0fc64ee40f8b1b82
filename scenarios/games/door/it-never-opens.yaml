name: A guard waits three seconds for a door that sticks
include: hall.part.yaml
duration: 6s
tasks:
  open_door: {takes: never}
expect:
  - {first: guard.started(open_door), at: 2s, note: 6 m at 3 m/s}
  - {first: guard.failed(timeout) and guard.entered(give_up), at: 5s}
