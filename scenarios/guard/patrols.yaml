name: A guard walks its round
tags: [guard]
include: warehouse.part.yaml
duration: 15s
actors:
  guard: {type: guard, position: a, speed: 2, patrol: [b, c, d, a]}
expect:
  - in_order:
      - guard.position ~= b +- 0.02
      - guard.position ~= c +- 0.02
      - guard.position ~= d +- 0.02
      - guard.position ~= a +- 0.02
  - first: guard.position ~= a +- 0.02      # 8 + 5 + 8 + 5 m at 2 m/s
    from: 1s
    between: [12.95s, 13.1s]
  - always: guard.speed <= 2.001
  - states: {guard: [patrol]}
