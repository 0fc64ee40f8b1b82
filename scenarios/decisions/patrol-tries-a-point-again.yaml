name: patrol goes back to a point that it missed, once the way there has opened
duration: 10s
cases: {kind: [grid, corners]}
world:
  navigation: {kind: $kind}
  legend: {W: {wall: west, open: true}, E: {wall: east, open: true}}
  map: |
    #################
    #a.W....g....E.b#
    #################
actors:
  guard: {position: g, speed: 1, patrol: [a, b], brain: {states: {patrol: {do: patrol}}}}
script:
  - {at: 1s, close: west}
  - {at: 2s, open: west}
  - {at: 3s, close: east}
  - {at: 5s, close: west}
expect:
  - {that: guard.x < 8, at: 5s}
  - {first: guard.failed(patrol), between: [5s, 5.1s]}
