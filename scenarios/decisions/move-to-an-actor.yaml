name: move_to follows an actor's last known position, and fails once it is forgotten
duration: 6s
world: {size: [40, 10]}
types:
  hunter:
    position: [1, 5]
    team: hunters
    sight: {range: 30}
    brain: {do: {sequence: [{move_to: {to: target, within: 0.5}, optional: true}, idle]}}
actors:
  keen: {type: hunter}
  slow: {type: hunter, speed: 1}
  deer: {position: [7, 5]}
script:
  - {at: 0s, move: {actor: deer, to: [13, 5], speed: 2}}
  - {at: 5s, despawn: deer}
expect:
  - {that: "keen.position ~= [12.5, 5] +- 0.5", at: 4.9s}
  - {count: keen.done(move_to), exactly: 1}
  - {first: slow.failed(no_point), at: 5s}
