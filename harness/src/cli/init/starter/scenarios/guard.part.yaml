# What the scenarios share.
types:
  guard:
    sight: {range: 8}
    hearing: {range: 9}
    brain: ../brains/guard.brain.yaml
