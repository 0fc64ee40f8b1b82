name: One who flees takes the stairs if only the hall is far enough
include: house.part.yaml
duration: 10s
actors:
  cat: {position: [5, 3, 2], brain: {do: {sequence: [{flee: {from: [1, 3, 2], distance: 16}}, idle]}}}
expect:
  - eventually: cat.done(flee)
  - that: cat.y < 1
