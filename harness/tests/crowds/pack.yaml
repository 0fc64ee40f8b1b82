name: A pack gathers round its quarry, and neither drives it off nor gives up
duration: 15s
world: {size: [20, 20]}
regions:
  den: {min: [1, 1], max: [6, 6]}
actors:
  wolf: {count: 14, position: den, solid: true, groups: folk, sight: {range: 30, fov: 360}, brain: {do: {chase: target}}}
  deer: {position: [12, 12], solid: true, groups: folk}
expect:
  - {pairs: folk, always: "distance(it, other) >= 0.599"}
  - {each: wolf, never: it.failed(stalled)}
  - that: max(wolf, distance(it, deer)) < 3 and deer.travelled == 0
  - {that: "max(wolf, it.speed) < 0.5"}
