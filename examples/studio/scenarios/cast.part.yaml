types:
  ghoul:
    team: dead
    can: hands
    senses: {tremor: {range: 8, height: 0.2}}
    brain: ../brains/ghoul.brain.yaml
  bat:
    team: dead
    speed: 4
    sight: {range: 6, fov: 360}
    brain: {do: {call: bat}}
