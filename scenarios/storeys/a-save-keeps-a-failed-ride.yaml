name: A ride fails once, in whichever tick the game is saved
include: lift.part.yaml
duration: 3.2s
cases: {saved: [180 ticks, 181 ticks, 182 ticks, 183 ticks]}
tasks:
  ride: {fails: jammed}
script:
  - {at: $saved, reload: {}}
expect:
  - that: porter.state == stuck and porter.y == 0
