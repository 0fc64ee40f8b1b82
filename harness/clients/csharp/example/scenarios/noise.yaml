name: The guard turns to a noise in earshot, and sees the thief who has come in behind it
game: vault
include: guard.part.yaml
duration: 3s
actors:
  guard: {type: guard, position: [0, 0], facing: east}
  thief: {position: [-6, 2], spawned: false}
script:
  - {at: 0.5s, spawn: thief}
  - {at: 1s, noise: {position: [-6, 0], radius: 5}}
  - {at: 1.5s, noise: {position: [0, -4], radius: 5}}
  - {at: 2s, noise: {position: [-4, 0], radius: 5}}
expect:
  - {first: guard.state == listen, at: 1.5s, note: the first noise is too far off}
  - {that: guard.facing == north, at: 1.5s}
  - {first: guard.sees(thief), at: 2s}
