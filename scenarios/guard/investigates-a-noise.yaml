name: A guard checks a noise in the next room, looks around, and goes back
tags: [guard, hearing]
include: warehouse.part.yaml
duration: 18s
actors:
  guard: {type: guard, position: a}
script:
  - {at: 1s, noise: {name: crash, position: n, radius: 16}}
expect:
  - first: guard.heard(crash) and guard.entered(investigate)
    at: 1s
  - whenever: guard.entered(look_around)
    then: guard.position ~= n +- 0.02
  - always: guard.state == look_around and guard.position ~= n +- 0.02
    from: guard.entered(look_around)
    for: 119 ticks
  - {whenever: guard.entered(look_around), then: guard.state == return, within: 2s}
  - always: clearance(guard) >= 0.3
  - states: {guard: [patrol, investigate, look_around, return, patrol]}
  - that: guard.position ~= a +- 0.02
