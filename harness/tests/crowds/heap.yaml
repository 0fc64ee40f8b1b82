name: Bodies that start on one spot part
duration: 3s
actors:
  folk: {count: 12, position: [0, 0], solid: true}
expect:
  - {pairs: folk, that: "distance(it, other) >= 0.59"}
