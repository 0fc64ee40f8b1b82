name: A nested machine ends by a final state, and starts afresh when entered again
duration: 6s
actors:
  miner:
    position: [0, 0]
    brain:
      facts: {ore: 0, whistle: false}
      states:
        work:
          states:
            dig: {do: {wait: 1s}, done: load}
            load: {do: {sequence: [{wait: 1s}, {add: {ore: 1}}]}, done: full}
            full: {final: done}
          done: home_time
        lunch: {do: {wait: 1s}, done: work}
        home_time: {}
      transitions:
        - {from: work, to: lunch, when: whistle}
script:
  - {at: 1.5s, set: {actor: miner, facts: {whistle: true}}}
  - {at: 2s, set: {actor: miner, facts: {whistle: false}}}
expect:
  - states: {miner: [work, lunch, work, home_time]}
  - {that: miner.left(load) and miner.left(work) and miner.cancelled(wait), at: 1.5s}
  - {that: miner.entered(work) and miner.entered(dig), at: 2.5s}
  - {first: miner.facts.ore == 1, at: 4.5s}
  - {first: miner.entered(home_time), between: [4.5s, 4.52s]}
