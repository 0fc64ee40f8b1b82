name: With nearest, an agent goes as close as it can get
duration: 4s
params: {kind: grid, x: 0}
cases:
  - {kind: grid, x: 6.5}                    # the last free cell's centre
  - {kind: corners, x: 6.55}                # the clearance from the moat
world:
  size: [12, 8]
  navigation: {kind: $kind}
  walls:
    moat: {min: [7, 0], max: [8, 8]}
actors:
  hound:
    position: [1.5, 1.5]
    brain:
      states:
        run: {do: {move_to: {to: [10.5, 5.5], nearest: true}}, done: bark}
        bark: {}
expect:
  - that: hound.state == bark and hound.x ~= $x +- 0.011 and hound.z ~= 5.5 +- 0.011
