expect:
  - same: ball.position
    tolerance: 0.5
duration: 3s
params: {pace: 1}
cases: {pace: [1, 1.5]}
actors:
  ball: {position: [0, 0]}
script:
  - {at: 0s, move: {actor: ball, to: [9, 0], speed: $pace}}
