# The game loads the types and squads. The rest stands in for the game in scenarios.
squads:
  watch: {facts: {alarm: false}, tokens: {voice: 1}}
types:
  guard:
    team: watch
    squad: watch
    sight: {range: 8, memory: 2s}
    hearing: {range: 20}
    patrol: [[7, 2], [2, 2]]
    brain: guard.brain.yaml
  thief: {team: thieves}
engine: godot
tasks:
  shout: {takes: 0.5s}
world:
  size: [20, 10]
  walls:
    north: {min: [9, 0], max: [10, 4]}
    door: {min: [9, 4], max: [10, 6], tags: door}
    south: {min: [9, 6], max: [10, 8]}
    crates: {min: [15, 0], max: [16, 3]}
