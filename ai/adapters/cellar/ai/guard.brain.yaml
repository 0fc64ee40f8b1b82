# Walks its round, checks noises, and shouts before it gives chase.
facts: {tired: false}
states:
  patrol: {do: patrol}
  investigate: {do: {move_to: noise}, done: watch, failed: patrol}
  watch: {do: {wait: 5s}, done: patrol}
  alert:
    do:
      sequence:
        - {call: {task: shout, with: {at: target}}, holding: voice}
        - set: {squad.alarm: true}
    done: pursue
    failed: pursue
  pursue: {do: {chase: target}, done: watch, failed: watch}
  rest: {do: idle}
transitions:
  - {to: rest, when: tired}
  - {from: [patrol, investigate, watch], to: alert, when: sees_target}
  - {from: [patrol, watch], to: investigate, when: heard_noise}
