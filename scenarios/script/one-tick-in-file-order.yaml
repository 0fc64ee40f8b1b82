name: Actions of one tick run in file order, and each sees the one before
duration: 3 ticks
actors:
  leader: {position: [0, 0]}
  follower: {position: [9, 9]}
script:
  - {at: 2 ticks, teleport: {actor: leader, to: [3, 4]}}
  - {when: tick == 1, teleport: {actor: follower, to: leader}}
  - {at: 2 ticks, teleport: {actor: leader, to: [3, 0]}}
  - {at: 2 ticks, face: {actor: leader, toward: follower}}
expect:
  - that: follower.position == [3, 4] and leader.facing == [0, 1]
    at: 2 ticks
  - that: leader.travelled == 0 and follower.travelled == 0
