types:
  guard:
    team: watch
    sight: {range: 8}
    hearing: {range: 15}
    brain: guard.brain.yaml
  thief: {team: gang}
