name: A patrol resumes where it left off, and skips what it can't reach
duration: 9s
world:
  map: |
    a.....b#.
    .......#x
    ......c#.
actors:
  guard:
    position: a
    patrol: [b, x, c, a]
    brain:
      facts: {paused: false}
      do: {priority: [{while: paused, idle: }, patrol]}
  lost: {position: a, patrol: [x], brain: {states: {out: {do: patrol, failed: quit}, quit: {}}}}
  posted: {position: a, brain: {do: patrol}}
script:
  - {at: 2.3s, set: {actor: guard, facts: {paused: true}}}
  - {at: 4s, set: {actor: guard, facts: {paused: false}}}
expect:
  - {first: guard.position ~= b +- 0.011, at: 2s}
  - {unchanged: guard.position, from: 2.4s, until: 4s}
  - {first: guard.position ~= c +- 0.011, between: [4.3s, 4.5s]}
  - {in_order: [guard.position ~= c +- 0.011, guard.position ~= a +- 0.011, guard.position ~= b +- 0.011]}
  - states: {lost: [out, quit]}
  - always: posted.active(patrol) and posted.position == a
