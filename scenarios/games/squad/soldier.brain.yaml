# Takes cover of its own from a known enemy. With one of the squad's tokens it goes round to a flank, and shoots.
facts: {spot: none, in_cover: false, flanking: false, loaded: true, fired: false}
queries:
  cover:
    generate: {grid: {around: home, extent: 7}}
    tests:
      - navigable
      - {test: distance, to: target, keep: {at_least: 6}, score: {range: [6, 30], curve: falling}}
      - {test: line_of_sight, to: target, keep: false}
  flank:
    generate: {ring: {around: target, radius: 6, count: 24}}
    tests:
      - navigable
      - {test: flank, to: target, keep: [70, 110]}
      - {test: line_of_sight, to: target}
      - {test: distance, score: {range: [0, 40], curve: falling}}
do:
  priority:
    - name: attack
      when: in_cover and knows_target
      holding: attack
      sequence:
        - set: {in_cover: false, flanking: false, fired: false}
        - plan:
            goal: fired
            actions:
              - {call: reload, gives: {loaded: true}}
              - name: flank
                requires: loaded
                sequence: [{query: {run: flank, into: spot, claim: 2}}, {move_to: {to: spot, within: 0.2}}, {face: target}]
                gives: {flanking: true}
              - {call: {task: shoot, with: {at: target}}, requires: loaded and flanking, gives: {fired: true, loaded: false}}
    - name: hide
      when: knows_target
      sequence:
        - query: {run: cover, into: spot, claim: 1.5}
        - {name: duck, move_to: {to: spot, within: 0.2}}
        - set: {in_cover: true}
        - idle
    - idle
