name: The token of a soldier who falls goes to one who waits
include: yard.part.yaml
duration: 4s
script:
  - {each: soldier, when: time == 3s and it.holds(attack), despawn: it}
expect:
  - {that: "count(soldier, it.holds(attack)) == 2", at: 2.9s}
  - {that: "count(soldier, it.exists) == 3 and count(soldier, it.holds(attack)) == 2", at: 3.1s}
