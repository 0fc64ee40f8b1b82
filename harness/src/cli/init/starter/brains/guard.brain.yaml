# The game loads this same file.
states:
  patrol: {do: patrol}
  investigate: {do: {move_to: noise}, done: look_around, failed: patrol}
  look_around: {do: {look_around: 2s}, done: patrol}
  pursue: {do: {chase: target}}
transitions:
  - {to: pursue, when: sees_target}
  - {from: pursue, to: look_around}
  - {from: patrol, to: investigate, when: heard_noise}
