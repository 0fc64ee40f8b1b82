name: Two glimpses close together add up to a sighting
tags: sight
duration: 3s
places: {in_view: [5, 0], hidden: [-5, 0]}
actors:
  guard: {position: [0, 0], sight: {range: 10, notice: 1s}}
  thief: {position: in_view}
script:
  - {at: 0.75s, teleport: {actor: thief, to: hidden}}
  - {at: 1s, teleport: {actor: thief, to: in_view}}
expect:
  - that: guard.awareness(thief) ~= 0.75 and not guard.knows(thief)
    at: 0.75s
  - that: guard.awareness(thief) ~= 0.5
    at: 1s
  - first: guard.sees(thief)
    at: 1.5s
