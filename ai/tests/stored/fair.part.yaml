# Between them, they keep something in every part of a snapshot.
types:
  guard:
    team: watch
    sight: {range: 9, fov: 360, delay: 0.2s, notice: 0.3s}
    hearing: {range: 20, occlusion: 0.5}
    share: {range: 20}
    separation: {distance: 1}
    tracks: {slots: 2}
    patrol: {offsets: [[0, 3], [0, 0]]}
    brain:
      facts: {alarm: false, shots: 0, post: [1, 1], foe: none}
      targeting: {when: target.facts.loot >= 0}
      queries:
        near:
          generate: {ring: {around: target, radius: 2, count: 4}}
          tests: [{test: path_cost, score: {range: [0, 20], curve: falling}}]
      states:
        patrol: {do: patrol}
        listen: {do: {all: [{look_around: 1s}, {move_to: noise}]}, done: patrol, failed: patrol}
        fight:
          do:
            all:
              - {query: {run: near, into: post, every: 0.5s}}
              - {repeat: forever, sequence: [{set: {foe: target}}, {add: {shots: 1}}, {call: shoot}]}
              - {face: {toward: target, keep: true}}
              - chase: target
      transitions:
        - {to: fight, when: knows_target, cooldown: 1s}
        - {from: patrol, to: listen, when: heard_noise}
  dog:
    team: watch
    hearing: {range: 20}
    tracks: {slots: 1}
    brain:
      do:
        utility:
          - {score: 0.5, timeout: 9s, wander: {radius: 3}}
          - {score: [{of: knows_target}], cooldown: 1s, flee: {from: target, distance: 4}}
  cart:
    brain: {do: {follow: {points: [[1, 9], [4, 9], [4, 11], [15, 11]], speed: 1}}}
  thief:
    facts: {loot: 2}
  juggler:
    brain:
      params: {r: 1, range: 4}
      facts: {n: 0, ready: true, tired: false}
      do:
        all:
          - priority:
              - {when: tired, idle: {}}
              - {name: drop, while: ready, sequence: [{wait: 0.2s}, {check: n < 0}]}
              - {repeat: forever, sequence: [{add: {n: $range}}, {wait: 0.3s}]}
          - {fallback: [{check: tired}, {retry: 9, invert: true, wait: 0.7s}]}
          - {repeat: forever, race: [{wait: 9s}, {optional: true, timeout: 0.8s, idle: {}}]}
          - {repeat: forever, random: [{wait: 0.4s}, {weight: 2, face: north}]}
