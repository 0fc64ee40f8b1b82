name: A chaser stops where it touches its quarry
cases: {girth: [0.3, 0.5, 0.69, 1], within: [0.2, 1]}
duration: 6s
actors:
  wolf: {solid: true, position: [0, 0], sight: {range: 8}, brain: {do: {chase: {to: target, within: $within}}}}
  ox: {solid: true, position: [5, 0], radius: $girth}
expect:
  - that: ox.travelled == 0 and wolf.speed < 0.01 and wolf.travelled < 5
  - that: distance(wolf, ox) < 1.01 or distance(wolf, ox) < $girth + 0.4
  - never: wolf.failed(stalled)
