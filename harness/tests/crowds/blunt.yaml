name: With no avoidance, bodies only block
duration: 6s
world: {size: [12, 6]}
actors:
  ann: {position: [2, 3], solid: true, avoid: false, groups: folk, brain: {do: {sequence: [{name: cross, move_to: {to: [10, 3], within: 0.3}}, idle]}}}
  bob: {position: [10, 3], solid: true, avoid: false, groups: folk, brain: {do: {sequence: [{name: cross, move_to: {to: [2, 3], within: 0.3}}, idle]}}}
expect:
  - {pairs: folk, always: "distance(it, other) >= 0.599"}
  - always: ann.z == 3 and bob.z == 3
  - eventually: ann.failed(stalled)
