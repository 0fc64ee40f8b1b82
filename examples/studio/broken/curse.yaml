# The task `curse` panics when there is no target. That fails this file, and no other.
name: A witch curses nobody
duration: 2s
actors:
  witch: {position: [0, 0], brain: {do: {sequence: [{wait: 1s}, {call: curse}]}}}
expect:
  - eventually: witch.done(curse)
