name: The sight of an intruder interrupts the guard, who later opens the door after all
include: hall.part.yaml
duration: 9s
actors:
  intruder: {position: i, spawned: false}
script:
  - {at: 2.5s, spawn: intruder}
  - {at: 4s, despawn: intruder}
expect:
  - states: {guard: [approach, opening, confront, approach, opening, go_through, on_post]}
  - {first: guard.cancelled(open_door) and guard.entered(confront), at: 2.5s}
  - {never: "reachable(g, p)", until: 5.5s, note: a cancelled call opens nothing}
  - {that: "distance(guard, intruder) <= 1.51", at: 3.9s}
  - that: guard.position ~= p +- 0.011
