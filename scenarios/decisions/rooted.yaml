name: flee and wander give up within seconds when the body can't move
duration: 9s
allow: [stuck]
world:
  size: [40, 40]
  walls: {crate: {min: [6, 27], max: [7, 33], unmapped: true}}
actors:
  archer: {position: [20, 20], speed: 0, brain: {do: {flee: {from: [22, 20], distance: 8}}}}
  cow: {position: [10, 10], speed: 0, brain: {do: {wander: {radius: 3}}}}
  hare: {position: [7.5, 30], brain: {do: {sequence: [{flee: {from: [9.5, 30], distance: 8}}, idle]}}}
expect:
  - {first: archer.failed(stalled), at: 2s}
  - {first: cow.failed(stalled), at: 6s}
  - {first: hare.done(flee), between: [2s, 6s]}     # it swerves from the crate that routes don't know
