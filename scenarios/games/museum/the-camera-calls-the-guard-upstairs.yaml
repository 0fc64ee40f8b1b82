name: The camera sees a thief on the balcony, and the guard comes up by the stairs
include: museum.part.yaml
duration: 14s
actors:
  thief: {position: [10, 4, 1]}
expect:
  - {first: camera.sees(thief), at: 0s}
  - states: {guard: [on_post, last_seen, pursue]}
  - in_order: [guard.x > 21, guard.y > 3.9, "distance(guard, thief) < 1.5"]
