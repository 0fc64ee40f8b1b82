# What play.gd does, by its keys and the thief's 4 m/s.
include: ../scenarios/walls.part.yaml
expect:
  - {that: "thief.position ~= [2, 6] +- 0.15", at: 1s}
  - that: thief.position ~= [5.67, 5] +- 0.15
  - {first: "line_of_sight([13, 6], [16, 6])", between: [0.95s, 1.05s], note: the door opens}
  - in_order: [guard.noticed(thief), guard.did(caught)]
  - eventually: any(guards, it.state == chase)
  - eventually: time > 14.9s
    note: the log lost next to nothing when the game was killed
