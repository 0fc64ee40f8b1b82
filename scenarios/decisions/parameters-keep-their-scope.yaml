name: A parameter in a value means what it meant where the value was written
duration: 0s
params: {farther: $further - 1, further: $far + 2, far: 3}
actors:
  bot:
    position: [0, 0]
    params: {reach: 2 * $farther, own: $far - 5}
    brain:
      params: {far: 100, reach: 0, own: 0, twice: 2 * $far}
      facts: {a: 0, b: 0, c: 0, d: 0}
      do: {set: {a: $reach, b: 0 - $own, c: $twice, d: 0 + $farther}}
expect:
  - that: bot.facts.a == 8 and bot.facts.b == 2 and bot.facts.c == 200 and bot.facts.d == 4
