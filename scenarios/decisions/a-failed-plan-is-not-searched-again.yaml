name: A plan that has failed searches again only when what it reads has changed
duration: 2s
actors:
  miner:
    position: [0, 0]
    brain:
      facts: {gold: 0, seam: 5}
      do:
        plan:
          goal: gold == 7
          actions:
            - {name: dig, wait: 1 ticks, requires: gold < seam, gives: {gold: gold + 1}}
script:
  - {at: 1s, set: {actor: miner, facts: {seam: 9}}}
expect:
  - {that: used.steps > 0, at: 0 ticks}
  - {always: used.steps == 0, from: 1 ticks, until: 59 ticks}
  - {first: miner.started(dig), at: 1s}
  - eventually: miner.facts.gold == 7
