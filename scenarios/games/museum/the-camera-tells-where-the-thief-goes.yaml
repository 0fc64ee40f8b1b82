name: A guard may follow a thief that only the camera sees
include: museum.part.yaml
duration: 4s
lints: {through_wall: {}}
actors:
  guard: {position: [6, 0, 2]}
  thief: {position: [7, 4, 1], speed: 1.5}
script:
  - {at: 0s, walk: {actor: thief, to: [12, 4, 1]}}
expect:
  - always: camera.sees(thief) and not guard.sees(thief)
  - that: guard.state == last_seen and guard.x > 15
