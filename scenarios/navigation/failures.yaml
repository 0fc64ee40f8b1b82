name: Each way of failing has its reason
duration: 4s
world:
  size: [14, 8]
  walls:
    moat: {min: [10, 0], max: [11, 8]}
    cart: {min: [4, 5], max: [5, 8], unmapped: true}
actors:
  buried: {position: [10.5, 0.5]}
  digger: {position: [1.5, 1.5]}
  stray: {position: [1.5, 2.5]}
  swimmer: {position: [1.5, 3.5]}
  pusher: {position: [0.7, 6.5]}
script:
  - {at: 0s, walk: {actor: buried, to: [1.5, 0.5]}}
  - {at: 0s, walk: {actor: digger, to: [10.5, 1.5]}}
  - {at: 0s, walk: {actor: stray, to: [-2, 2.5]}}
  - {at: 0s, walk: {actor: swimmer, to: [12.5, 3.5]}}
  - {at: 0s, walk: {actor: pusher, to: [8.5, 6.5]}}
expect:
  - eventually: buried.failed(start_blocked)
  - eventually: digger.failed(goal_blocked)
  - eventually: stray.failed(goal_blocked)    # off the floor
  - eventually: swimmer.failed(no_route)
  - first: pusher.failed(stalled)             # meets the cart at 1 s, and pushes for 2 s
    between: [2.95s, 3.05s]
