params: {rest: 1s}
facts: {alarm: false, spot: [0, 0]}
queries: {hide: sample.query.yaml}
states:
  calm: {do: {priority: [{while: heard_noise, move_to: noise}, patrol]}}
  alert:
    do:
      sequence:
        - call: {task: shout, with: {at: target}}
        - {query: {run: hide, into: spot}, optional: true}
        - utility: [{score: [{of: spot.distance, range: [0, 9]}], move_to: spot}, {score: 0.1, wait: $rest}]
    done: calm
transitions:
  - {to: alert, when: [knows_target, alarm or target.distance < 4], cooldown: 1s}
