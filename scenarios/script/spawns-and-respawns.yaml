name: A group spawns member by member, and a respawn starts afresh
duration: 5s
rate: 10
actors:
  rats: {count: 2, position: [0, 0], spawned: false, facts: {bites: 0}}
script:
  - {at: 1s, every: 1s, spawn: rats}
  - {at: 1.5s, move: {actor: "rats[0]", to: [9, 0]}}
  - {at: 1.5s, add: {actor: "rats[0]", facts: {bites: 2}}}
  - {at: 3.5s, despawn: "rats[0]"}
  - {at: 3.7s, teleport: {actor: "rats[0]", to: [1, 1]}}
expect:
  - first: rats[1].exists
    at: 2s
  - that: rats[0].facts.bites == 2 and rats[0].x == 4.5
    at: 3s
  - always: rats[0].facts.bites == 0 and rats[0].position == [0, 0] and rats[0].travelled == 0
    from: 4s
