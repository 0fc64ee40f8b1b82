name: A fact is none once its actor despawns, and a brain sleeps until then
duration: 2s
actors:
  squire:
    position: [0, 0]
    facts: {master: knight}
    brain:
      facts: {master: none}
      do: {priority: [{name: mourn, when: master == none, idle: {}}, idle]}
  spy:
    position: [-3, 0]
    sight: {range: 10}
    brain: {do: {priority: [{name: report, when: knows_target and target.facts.master == none, idle: {}}, idle]}}
  knight: {position: [50, 0]}
script:
  - {at: 1s, despawn: knight}
expect:
  - {always: used.decisions == 1, from: 0.1s, until: 0.9s}   # the spy's, which reads a track
  - {first: squire.started(mourn), at: 1s}
  - {first: spy.started(report), at: 1s}
  - {first: squire.facts.master == none, at: 1s}
