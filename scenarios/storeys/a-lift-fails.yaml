name: A ride that fails ends the journey with the game's reason
include: lift.part.yaml
duration: 4s
tasks:
  ride: {fails: jammed}
expect:
  - eventually: porter.failed(jammed)
  - states: {porter: [up, stuck]}
  - that: porter.y == 0
