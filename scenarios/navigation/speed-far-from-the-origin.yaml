name: A slow body keeps its speed where positions are coarse
duration: 2s
rate: $rate
params: {rate: 60, speed: 1, origin: [], start: [], goal: [], turn: []}
cases:
  - {rate: 1000, speed: 0.2, origin: [8170, -8190], start: [8172, -8188], goal: [8184, -8183], turn: [8172, -8187.99]}
  - {rate: 1000, speed: 3, origin: [8170, -8190], start: [8172, -8188], goal: [8184, -8183], turn: [8172, -8187.99]}
  - {rate: 60, speed: 0.02, origin: [8170, -8190], start: [8172, -8188], goal: [8184, -8183], turn: [8172, -8187.99]}
  - {rate: 1000, speed: 0.2, origin: [4096, 0], start: [4098, 2], goal: [4108, 12], turn: [4098.01, 2]}
  - {rate: 60, speed: 0.5, origin: [4096, 0], start: [4098, 2], goal: [4108, 12], turn: [4098.01, 2]}
  - {rate: 1000, speed: 0.2, origin: [2000, 0], start: [2002, 2], goal: [2018, 2], turn: [2002, 2.01]}
world: {origin: $origin, size: [20, 20]}
actors:
  walker: {position: $start, speed: $speed}
  glider: {position: $start, speed: $speed}
  follower:
    position: $start
    speed: $speed
    params: {points: [$turn, $goal]}
    brain: {params: {points: []}, do: {follow: $points}}
script:
  - {at: 0s, walk: {actor: walker, to: $goal}}
  - {at: 0s, move: {actor: glider, to: $goal}}
expect:
  - always: abs(walker.speed / $speed - 1) < 0.01 and abs(follower.speed / $speed - 1) < 0.01
    from: 1 ticks
  - that: abs(walker.travelled / $speed - 2) < 0.02 and abs(follower.travelled / $speed - 2) < 0.02
  - that: abs(distance(walker, $start) / $speed - 2) < 0.02
  - that: distance(walker, glider) < 0.002
  - that: distance(follower, $turn) + 0.01 ~= 2 * $speed +- 0.002
