name: A guard who finds the door locked goes back
include: hall.part.yaml
duration: 6s
tasks:
  open_door: {fails: locked}
expect:
  - states: {guard: [approach, opening, give_up]}
  - {first: guard.failed(locked), at: 3s}
  - never: reachable(g, p)
  - that: guard.position ~= g +- 0.011
