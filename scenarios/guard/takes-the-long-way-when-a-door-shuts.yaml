name: A guard goes round when the door shuts in its face
tags: [guard, routes]
duration: 8s
world:
  map: |
    ###########
    #.g..D..n.#
    #....#....#
    #....#....#
    #.........#
    ###########
  legend: {D: {wall: door}}
actors:
  # harmless: the range covers the level already
  guard: {position: g, hearing: {range: 10}, brain: guard.brain.yaml}
script:
  - {at: 0s, open: door}
  - {at: 1s, noise: {position: n, radius: 10}}
  - {when: "distance(guard, door) < 1.5", close: door}
expect:
  - that: guard.route.length ~= 6
    at: 1s
  - in_order: [guard.z > 4, guard.entered(look_around)]
  - always: clearance(guard) >= 0.3
