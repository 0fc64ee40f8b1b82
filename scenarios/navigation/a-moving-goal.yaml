name: A chase plans sparingly, never stops to do so, and keeps its distance
duration: 8s
world: {size: [30, 10]}
actors:
  hound:
    position: [1.5, 5]
    sight: {range: 30, fov: 360}
    brain: {do: {chase: {to: target, within: 2}}}
  hare: {position: [6.5, 5]}
script:
  - {at: 0s, move: {actor: hare, to: [14.5, 5], speed: 2}}
expect:
  - count: hound.planned
    per: 0.35s
    at_most: 1
  - always: hound.speed > 1.9
    from: 0.1s
    until: 4s
  - always: distance(hound, hare) > 1.98
  - that: distance(hound, hare) <= 2 and hound.speed == 0
