name: A guard opens the door and takes up the post
include: hall.part.yaml
duration: 6s
expect:
  - states: {guard: [approach, opening, go_through, on_post]}
  - {first: guard.started(open_door), at: 2s, note: 6 m at 3 m/s}
  - {first: "reachable(g, p)", at: 181 ticks}
  - that: guard.position ~= p +- 0.011
