name: A guard chases a thief, loses it, searches there and gives up
tags: [guard, sight]
include: warehouse.part.yaml
duration: 16s
actors:
  guard: {type: guard, position: a, facing: c, speed: 2}
  thief: {position: [8.5, 5.5]}
script:
  - {at: 0.5s, move: {actor: thief, to: [[10.5, 7.5], [14.5, 7.5], [14.5, 1.5]], speed: 4}}
expect:
  - first: guard.entered(pursue)
    at: 1 ticks                              # tick 0 went on entering the start state
  - whenever: guard.lost(thief)
    then: guard.entered(last_seen)
  - unchanged: guard.last_known(thief)
    from: guard.lost(thief)
    until: guard.forgot(thief)
    note: it must not follow what it can't see
  - whenever: guard.entered(search)
    then: guard.position ~= guard.last_known(thief) +- 0.02
  - states: {guard: [patrol, pursue, last_seen, search, return, patrol]}
  - that: guard.target == none
