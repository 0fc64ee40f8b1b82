types:
  sentry:
    team: blue
    can: voice
    sight: [{range: 6, fov: 90, near: 1, notice: 0.1s}, {range: 2, turn: 180, offset: [0, 0.2]}]
    hearing: {range: 8, occlusion: 0.5}
    senses: {pain: {memory: 1s}}
    tracks: {slots: 4, when_full: reject}
    share: {range: 5}
    brain: sample.brain.yaml
    params: {rest: 0.2s}
