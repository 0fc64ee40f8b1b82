name: move_to arrives, settles for the nearest point, or says why it can't
duration: 4s
world:
  map: |
    ..........#...
    ..........#.c.
    ..........#...
types:
  walker:
    position: [1.5, 1.5]
    speed: 2
    brain:
      params: {to: [5.5, 1.5], within: 0.01, nearest: false}
      states:
        going:
          do: {move_to: {to: $to, within: $within, nearest: $nearest, speed: 4}}
          done: there
          failed: stuck
        there: {}
        stuck: {}
actors:
  exact: {type: walker}
  roughly: {type: walker, params: {within: 2}}
  into_wall: {type: walker, params: {to: [10.5, 1.5]}}
  shut_out: {type: walker, params: {to: [12.5, 1.5]}}
  settling: {type: walker, params: {to: [12.5, 1.5], nearest: true}}
  aimless: {position: [1.5, 1.5], brain: {do: {sequence: [{move_to: noise, optional: true}, idle]}}}
expect:
  - {first: exact.entered(there), at: 1s}
  - {first: roughly.entered(there), between: [0.5s, 0.52s]}
  - {first: into_wall.failed(goal_blocked), between: [0s, 1 ticks]}
  - {first: shut_out.failed(no_route), between: [0s, 1 ticks]}
  - {first: aimless.failed(no_point), at: 0s}
  - that: settling.state == there and settling.position ~= [9.5, 1.5] +- 0.1
  - that: shut_out.state == stuck and shut_out.position == [1.5, 1.5]
