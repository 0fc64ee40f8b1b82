name: Nobody lands inside another
duration: 40s
world:
  floors:
    hall: {min: [0, 0], max: [12, 12]}
    balcony: {min: [0, 0], max: [12, 4], y: 3}
  links:
    ladder: {from: [6, 3, 3], to: [6, 0, 6], takes: 1s}
types:
  folk: {solid: true, groups: everyone}
  down: {type: folk, brain: {do: {sequence: [{move_to: {to: [6, 0, 10.5], within: 1.5}}, idle]}}}
  up: {type: folk, brain: {do: {sequence: [{move_to: {to: [10, 3, 1.5], within: 1.5}}, idle]}}}
actors:
  idler: {type: folk, position: [6, 0, 6]}
  ann: {type: down, position: [6, 3, 2]}
  bob: {type: down, position: [5, 3, 2]}
  cid: {type: down, position: [4, 3, 2]}
  dee: {type: down, position: [3, 3, 2]}
  eve: {type: up, position: [2, 0, 7]}
  fay: {type: up, position: [1, 0, 8]}
  gus: {type: up, position: [10, 0, 8]}
expect:
  - {pairs: everyone, always: "distance(it, other) >= 0.59 or (it.y > 0.05 and it.y < 2.95) or (other.y > 0.05 and other.y < 2.95)"}
  - that: ann.z > 8 and bob.z > 8 and cid.z > 8 and dee.z > 8
  - that: eve.y > 2.9 and fay.y > 2.9 and gus.y > 2.9
