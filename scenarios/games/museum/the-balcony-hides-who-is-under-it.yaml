name: The camera does not see a thief who walks under the balcony
include: museum.part.yaml
duration: 4s
script:
  - {at: 0s, walk: {actor: thief, to: [14, 1]}}
expect:
  - never: camera.sees(thief) or guard.knows(thief)
  - that: thief.position ~= [14, 0, 1] +- 0.02
