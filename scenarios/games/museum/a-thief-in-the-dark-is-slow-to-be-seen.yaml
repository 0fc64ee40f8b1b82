# In the dark the meter fills in 0.2 s / 0.1 = 2 s. Half of it is full at 1 s, and the rest then takes 0.1 s.
name: A thief in the dark is slow to be seen, until the lights come on
include: museum.part.yaml
duration: 2s
actors:
  thief: {position: [10, 0, 13], facts: {light: 0.1}}
script:
  - {at: 1s, set: {actor: thief, facts: {light: 1}}}
expect:
  - {first: guard.sees(thief), between: [1.05s, 1.15s]}
