squads:
  alpha: {facts: {alarm: {one_of: [calm, raised]}, shots: 0}, tokens: {attack: 2}}
  bravo: {facts: {alarm: {one_of: [calm, raised]}, shots: 0}, tokens: {attack: 1}}
types:
  thief: {team: thieves, solid: true, facts: {light: 0.5}}
  soldier:
    team: army
    squad: alpha
    solid: true
    blocks: [sight]
    speed: 4
    acceleration: 30
    sight: {range: 12, fov: 360, notice: 0.2s, gain: target.facts.light}
    brain:
      facts: {spot: none, placed: false, loaded: false, hit: false}
      targeting: {when: reachable(target), score: 1}
      queries:
        cover:
          generate: {grid: {around: self, extent: 2}}
          tests: [navigable, {test: distance, to: [4, 4], score: {range: [0, 9], curve: falling}}]
      do:
        priority:
          - name: fire
            holding: attack
            while: squad.alarm == raised
            sequence:
              - set: {hit: false, eye: 1}
              - plan:
                  goal: hit
                  actions:
                    - {wait: 0.2s, gives: {loaded: true}}
                    - {add: {squad.shots: 1}, requires: loaded, gives: {hit: true, loaded: false}}
          - {when: sees_target and squad.alarm == calm, set: {squad.alarm: raised}}
          - sequence: [{query: {run: cover, into: spot, claim: 1}}, {move_to: spot}, {wait: 0.3s}]
