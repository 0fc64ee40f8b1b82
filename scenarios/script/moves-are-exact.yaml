name: A move goes through anything at exactly its speed, at any rate
duration: 6s
rate: $hz
params: {hz: 60}
cases: {hz: [7, 60]}
world:
  walls:
    block: {min: [1, -1], max: [2, 1]}
actors:
  ghost: {position: [0, 0], facing: north, speed: 2}
script:
  - {at: 1s, move: {actor: ghost, to: [[3, 0], [3, 20]]}}
  - {at: 3s, set: {actor: ghost, speed: 1}}
  - {at: 5s, teleport: {actor: ghost, to: [-5, 0]}}
expect:
  - that: ghost.position == [0, 0] and ghost.facing == [1, 0]
    at: 1s
  - that: ghost.position == [3, 1] and ghost.facing == [0, 1]
    at: 3s
  - that: ghost.position == [3, 2] and ghost.speed ~= 1
    at: 4s
  - that: ghost.position == [-5, 0] and ghost.travelled ~= 6
