name: A bat swoops at where it saw the thief, and goes back to its perch
duration: 4s
include: cast.part.yaml
params: {spot: [6, 2]}
vary:
  spot: {inside: nave}
disturb: [despawn, budget]
world: {size: [12, 12]}
regions:
  nave: {min: [1, 1], max: [11, 11]}
actors:
  bat: {type: bat, position: [2, 2]}
  thief: {position: [11, 11]}
script:
  - {at: 500ms, teleport: {actor: thief, to: $spot}}
  - {at: 1s, teleport: {actor: thief, to: [11, 11]}}
expect:
  - states: {bat: [roost, swoop, retreat, roost]}
  - whenever: bat.entered(retreat)
    then: bat.position ~= $spot +- 0.02
  - that: bat.position ~= [2, 2] +- 0.02
invariants:
  - never: distance(bat, [2, 2]) > 6.1
