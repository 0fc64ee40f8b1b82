name: With four neighbours no step is diagonal
duration: 1 ticks
params: {neighbours: 8, cost: 0}
cases:
  - {neighbours: 8, cost: 5.2426}           # 1 + 3 × √2
  - {neighbours: 4, cost: 7}
world:
  size: [6, 6]
  navigation: {neighbours: $neighbours}
expect:
  - that: path_cost([0.5, 0.5], [4.5, 3.5]) ~= $cost
