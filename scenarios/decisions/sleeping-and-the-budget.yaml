name: Brains take turns under a budget, and cost nothing while they wait
duration: 2s
budget: {decisions: 2}
regions: {barracks: {min: [0, 0], max: [5, 5]}}
actors:
  troops:
    count: 6
    position: barracks
    brain:
      facts: {bugle: false}
      states: {asleep: {}, up: {}}
      transitions: {to: up, when: bugle}
script:
  - {at: 1s, each: troops, set: {actor: it, facts: {bugle: true}}}
expect:
  - {always: used.decisions == 0, from: 10 ticks, until: 59 ticks}
  - {that: "count(troops, it.state == up) == 2", at: 60 ticks}
  - {first: "all(troops, it.state == up)", at: 62 ticks}
  - always: used.decisions <= 2
