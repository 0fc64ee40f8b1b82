name: A mesh from a file is walked on, and one with a name can open
duration: 6s
world: {mesh: yard.obj}
actors:
  walker: {position: [1, 4], sight: {range: 20}}
  statue: {position: [8, 4], eye: 0.2}
script:
  - {at: 1s, open: gate}
  - {at: 1s, walk: {actor: walker, to: [13, 4]}}
expect:
  - {first: "reachable(walker, [13, 4])", at: 1s}
  - {first: walker.sees(statue), at: 1s}
  - that: statue.y ~= 1.5 +- 0.01 and walker.position ~= [13, 3, 4] +- 0.05
