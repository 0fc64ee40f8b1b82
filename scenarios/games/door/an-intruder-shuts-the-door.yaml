name: A guard whose quarry shuts the door goes to open it, without waiting to forget
include: hall.part.yaml
duration: 1s
actors:
  intruder: {position: [10.5, 2.5]}
script:
  - {at: 0s, open: door}
  - {at: 0.5s, close: door}
expect:
  - states: {guard: [approach, confront, approach]}
  - that: guard.knows(intruder) and guard.last_failure == no_route
