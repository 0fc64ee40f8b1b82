name: A body is let down when the script ends its ride
include: lift.part.yaml
duration: 3s
script:
  - {at: 2s, disable: porter}
expect:
  - {that: porter.y > 1.5, at: 2s}
  - that: porter.y == 0
