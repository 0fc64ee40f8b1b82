name: Each trigger fires in its tick
duration: 5s
rate: 10
actors:
  board: {position: [0, 0], facts: {timed: 0, once: 0, each_time: 0, burst: 0, lamp: false}}
script:
  - {at: 1s, every: 1s, until: 3s, add: {actor: board, facts: {timed: 1}}}
  - {at: 1s, every: 2s, set: {actor: board, facts: {lamp: true}}}
  - {at: 2s, every: 2s, set: {actor: board, facts: {lamp: false}}}
  - {when: board.facts.lamp, add: {actor: board, facts: {once: 1}}}
  - {whenever: board.facts.lamp, after: 2.5s, add: {actor: board, facts: {each_time: 1}}}
  - {whenever: board.facts.lamp, every: 1.5s, add: {actor: board, facts: {burst: 1}}}
expect:
  - first: board.facts.once == 1
    at: 11 ticks
  - first: board.facts.each_time == 1
    at: 36 ticks
  - that: board.facts.timed == 3 and board.facts.once == 1
  - that: board.facts.burst == 4
    note: ticks 11, 26, 31 and 46, as the second firing starts the repeats anew
