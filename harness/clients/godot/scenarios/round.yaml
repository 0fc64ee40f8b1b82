name: Two guards walk their rounds, and neither sees behind the porch
include: vault.part.yaml
duration: 8s
# The guards pass through each other, and both go to the very spot of a noise.
allow: [same_spot]
actors:
  guard: {type: guard, position: [6, 9], patrol: [[12, 9], [6, 9]]}
  # The scene has one guard. This one is made from the scene that StakeoutLevel has for its type.
  sentry: {type: guard, position: [12, 3], facing: west, patrol: [[6, 3], [12, 3]]}
  thief: {position: [3.5, 11]}
expect:
  - in_order: [guard.x > 11.9, guard.x < 6.1]
  - in_order: [sentry.x < 6.1, sentry.x > 11.9]
  - never: guard.sees(thief) or sentry.sees(thief)
