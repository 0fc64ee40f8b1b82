# Shoots the living pest in range that has come farthest. The game provides `shoot`.
params:
  reload_time: 0.5s
targeting:
  when: [sees_target, target.facts.health > 0]
  score: {of: target.travelled, range: [-1, 100]}    # from -1, as a score of 0 is never chosen
  inertia: 0.002                                     # 20 cm, or two abreast take turns
do:
  when: sees_target_now
  cooldown: $reload_time
  call: {task: shoot, with: {at: target}}
