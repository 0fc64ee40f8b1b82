name: A chase that waits at a gate goes on when it opens
duration: 5s
cases: {kind: [grid, corners]}
world:
  navigation: {kind: $kind}
  map: |
    H...#....
    a...G...b
    ....#....
  legend: {G: {wall: gate, blocks: movement}, H: {wall: hatch}}
actors:
  hound: {position: a, sight: {range: 20}, brain: {do: {chase: {to: target, nearest: true}}}}
  hare: {position: b}
script:
  - {at: 2s, open: hatch}
  - {at: 3s, open: gate}
expect:
  - {that: hound.x < 4, at: 2.9s}
  - {that: "distance(hound, hare) <= 1", at: 4.4s}   # about 4 m at 3 m/s
  - {count: hound.arrived, exactly: 2}
