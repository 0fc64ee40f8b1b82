name: The game's task carries the body up, and a save on the way loses nothing
include: lift.part.yaml
duration: 5s
script:
  - {at: 2s, reload: {}}
expect:
  - {first: porter.started(ride), between: [1s, 1.1s]}
  - {that: porter.y ~= 2 +- 0.2, at: 2s}
  - {first: porter.entered(there), between: [4s, 4.2s]}
  - {count: porter.started(ride), exactly: 1}
  - that: porter.position ~= [1, 4, 3] +- 0.02
