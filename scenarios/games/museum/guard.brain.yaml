# Keeps its post, looks into noises, and goes after whoever it or a camera has seen.
states:
  on_post: {}
  investigate: {do: {sequence: [{move_to: noise}, {look_around: 2s}]}, done: return, failed: return}
  pursue: {do: {all: [{chase: target}, {face: {toward: target, keep: true}}]}, failed: search}
  last_seen: {do: {move_to: target}, done: search, failed: search}
  search: {do: {sequence: [{look_around: 2s}, {forget: target}]}, done: return}
  return: {do: {move_to: home}, done: on_post, failed: on_post}
transitions:
  - {to: pursue, when: sees_target}
  - {from: pursue, to: last_seen, after: 0.25s}
  - {from: [on_post, return], to: investigate, when: heard_noise}
  - {from: [on_post, return], to: last_seen, when: knows_target}
