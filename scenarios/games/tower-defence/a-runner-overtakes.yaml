name: A tower turns to the runner that overtakes, and back when it is dead
include: level.part.yaml
duration: 9s
actors:
  tower: {type: tower, position: [8, 3]}
  beetle: {type: pest, speed: 1.25, facts: {health: 100}}
  runner: {type: pest, speed: 5, facts: {health: 2}}
script:
  - {at: 0s, spawn: beetle}
  - {at: 3s, spawn: runner}
expect:
  # The beetle is in range from x = 3.1, at 2.48 s. The runner draws level at x = 5, at 4 s,
  # and at 3.75 m/s has the 20 cm that inertia asks for 0.054 s later.
  - {first: tower.target == beetle, between: [2.48s, 2.5s]}
  - {first: tower.target == runner, between: [4.05s, 4.07s]}
  - {first: not runner.exists, from: 3s, between: [4.98s, 5.1s]}
  - {always: tower.target == beetle, from: 5.1s}
  - that: keep.facts.kills == 1
