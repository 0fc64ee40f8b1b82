facts: {ammo: 1}
states:
  watch: {}
  alarm: {do: {call: {task: shout, with: {at: target, times: 2}}}, done: calm, failed: hoarse}
  calm: {}
  hoarse: {}
transitions: [{from: watch, to: alarm, when: sees_target}]
