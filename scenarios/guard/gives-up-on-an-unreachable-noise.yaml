name: A guard gives up on a noise inside the cage and resumes its round
tags: [guard, hearing, routes]
include: warehouse.part.yaml
duration: 5s
actors:
  guard: {type: guard, position: a, speed: 2, patrol: [b, c]}
script:
  - {at: 1s, noise: {position: k, radius: 20}}
expect:
  - that: not reachable(a, k)
  - first: guard.failed(no_route)
    between: [1s, 1.05s]
  - states: {guard: [patrol, investigate, return, patrol]}
  - that: guard.route.end ~= b
    note: it resumes with the point that it was heading for
