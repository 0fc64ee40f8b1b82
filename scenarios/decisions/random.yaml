name: random draws each child by its weight
duration: 1 ticks
tasks: {bark: {takes: never}, growl: {takes: never}, sing: {takes: never}}
regions: {yard: {min: [0, 0], max: [20, 20]}}
actors:
  dogs:
    count: 40
    position: yard
    brain: {do: {random: [{call: bark, weight: 3}, {call: growl}, {call: sing, weight: 0}]}}
expect:
  # 30 are expected to bark, with a standard deviation of 2.7.
  - that: count(dogs, it.active(bark)) >= 22 and count(dogs, it.active(bark)) <= 38
  - that: all(dogs, it.active(bark) or it.active(growl))
