name: within is met across a wall only with across
duration: 6s
cases: {kind: [grid, corners], x: [4.5, 9.5]}
world:
  size: [20, 12]
  navigation: {kind: $kind}
  walls:
    glass: {min: [10, 0], max: [10.1, 6], blocks: [movement]}
    moat: {min: [15, 0], max: [17, 12], blocks: [movement]}
types:
  hunter: {position: [$x, 3.5]}
actors:
  dog: {type: hunter, brain: {do: {sequence: [{move_to: {to: [10.6, 3.5], within: 1.5}}, idle]}}}
  hound: {type: hunter, brain: {do: {chase: {to: [10.6, 3.5], within: 1.5}}}}
  lancer:
    type: hunter
    brain: {do: {sequence: [{move_to: {to: [10.6, 3.5], within: 1.5, across: true}}, idle]}}
  archer:
    position: [11, 9]
    brain: {do: {sequence: [{move_to: {to: [19, 9.5], within: 6, across: true}}, idle]}}
  slinger:
    position: [11, 9]
    brain: {do: {sequence: [{move_to: {to: [19, 9.5], within: 3, across: true}, optional: true}, idle]}}
expect:
  - {whenever: dog.done(move_to), then: "dog.x > 10.1 and distance(dog, [10.6, 3.5]) <= 1.5", within: 0s}
  - that: hound.x > 10.1 and distance(hound, [10.6, 3.5]) ~= 1.49 +- 0.01
  - eventually: lancer.done(move_to)
  - always: lancer.x < 10
  - that: distance(archer, [19, 9.5]) ~= 5.99 +- 0.01
  - {first: slinger.failed(no_route), at: 1 ticks}
