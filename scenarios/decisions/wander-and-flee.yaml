name: wander stays near home, and flee finds a way out of a corner
duration: 10s
world: {size: [20, 20]}
actors:
  sheep: {position: [10, 10], speed: 1, brain: {do: {wander: {radius: 3}}}}
  rabbit:
    position: [2, 2]
    brain: {do: {sequence: [{flee: {from: [4, 4], distance: 8}}, idle]}}
expect:
  - always: distance(sheep, [10, 10]) <= 3.001
  - that: sheep.travelled > 5
  - {count: rabbit.done(flee), exactly: 1}
  - that: distance(rabbit, [4, 4]) >= 7.98
