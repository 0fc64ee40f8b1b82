# Keeps its post, looks into noises, and goes after whoever it or a camera has seen. It radios where it lost them, and
# each guard then searches a spot of its own near there.
facts: {centre: none, spot: none}
queries:
  hiding_place:
    generate: {donut: {around: centre, inner: 2, outer: 6}}
    tests: [navigable, {test: distance, to: centre, score: {range: [0, 10], curve: falling}}]
states:
  on_post: {}
  investigate: {do: {sequence: [{move_to: noise}, {look_around: 2s}]}, done: return, failed: return}
  pursue: {do: {all: [{chase: target}, {face: {toward: target, keep: true}}]}, failed: radio}
  last_seen: {do: {move_to: target}, done: radio, failed: radio}
  radio: {do: {when: knows_target, set: {squad.lost_at: target.position, squad.alarm: raised}}, done: search, failed: return}
  search:
    do:
      sequence:
        - set: {centre: squad.lost_at}
        - forget: target
        - query: {run: hiding_place, into: spot, claim: 3}
        - {name: go, move_to: spot, optional: true}
        - look_around: 4s
    done: stand_down
    failed: stand_down
  stand_down: {do: {set: {squad.alarm: calm}}, done: return}
  return: {do: {move_to: {to: home, within: 0.1}}, done: on_post, failed: on_post}
transitions:
  - {to: pursue, when: sees_target}
  - {from: pursue, to: last_seen, after: 0.25s}
  - {from: [on_post, return], to: investigate, when: heard_noise}
  - {from: [on_post, return], to: last_seen, when: knows_target}
  - {from: on_post, to: search, when: squad.alarm == raised}
