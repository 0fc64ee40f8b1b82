name: A wanderer beside a long wall stays near its home
duration: 60s
rate: 20
cases: {s: [0, 1], kind: [grid, corners]}
seed: $s
world: {size: [40, 60], navigation: {kind: $kind}, walls: {fence: {min: [21, 0], max: [22, 56]}}}
actors:
  cow: {position: [20, 10], brain: {do: {wander: {radius: 4, around: home}}}}
expect:
  - always: distance(cow, [20, 10]) <= 5
  - never: cow.failed(wander)
  - that: cow.travelled > 100
