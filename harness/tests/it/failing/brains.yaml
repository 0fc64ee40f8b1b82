expect:
  - states: {guard: [patrol, investigate, look_around]}
  - eventually: guard.entered(pursue)
  - never: guard.failed(no_route)
  - that: reachable(g, n) or path_cost(g, [6.5, 1.5]) > 0
  - route: {walker: [[0.5, 0.5], [5, 3]]}
  - eventually: walker.arrived
  - that: sim.active(sleep)
  - that: tree.active(flee)
  - that: tower.target == thief
  - that: soldier.facts.spot == [1, 1]
  - that: best(far, soldier) != none
  - first: wolf.state == rest
    from: 1s
    at: 2s
duration: 4s
world:
  map: |
    ............
    .g....###...
    ......#n#...
    ......###...
  walls:
    cart: {min: [3, 0], max: [3.2, 1], unmapped: true}
queries:
  far:
    generate: {ring: {around: self, radius: 2, count: 8}}
    tests: [test: navigable, {test: distance, keep: [5, 9], score: {range: [0, 9]}}]
actors:
  guard:
    position: g
    team: blue
    sight: {range: 3}
    hearing: {range: 12}
    brain:
      states:
        patrol: {}
        investigate: {do: {move_to: noise}, done: look_around, failed: patrol}
        look_around: {do: {look_around: 2s}, done: patrol}
        pursue: {do: {chase: target}}
      transitions:
        - {to: pursue, when: sees_target}
        - {from: patrol, to: investigate, when: heard_noise}
  walker: {position: [0.5, 0.5], team: blue}
  thief: {position: [11, 1], priority: 1}
  sim:
    position: [10, 3]
    brain:
      facts: {hunger: 25, food: true, fatigue: 0.55}
      do:
        utility:
          - {name: eat, score: [{of: hunger, range: [0, 50]}, {of: food}], wait: 60s}
          - {name: sleep, score: [{of: fatigue}], wait: 60s}
  tree:
    position: [10, 2]
    brain:
      facts: {health: 80}
      do: {priority: [{name: flee, when: health < 25, wait: 1s}, {name: taunt, cooldown: 9s, wait: 1s}, idle]}
  tower:
    position: [11, 3]
    sight: {range: 2.1, fov: 360}
    brain:
      targeting: {when: target.priority < 1, score: [{of: target.distance, range: [0, 5], curve: falling}]}
      do: idle
  soldier:
    position: [4.5, 2.5]
    brain:
      facts: {spot: [0, 0]}
      queries:
        open: {generate: {grid: {around: self, extent: 2, spacing: 1}}, tests: [test: navigable, {test: clearance, score: {range: [0, 4]}}]}
      do: {sequence: [{query: {run: open, into: spot}}, idle]}
  wolf:
    position: [9.5, 0.5]
    brain:
      states: {hunt: {}, rest: {}}
      transitions:
        - {to: rest, when: home.distance > 10}
        - {to: rest, after: 3s}
script:
  - {at: 1s, noise: {position: n, radius: 10}}
  - {at: 0s, walk: {actor: walker, to: [5, 0.5]}}
