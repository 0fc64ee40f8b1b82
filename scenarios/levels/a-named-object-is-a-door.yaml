name: A named object on a solid layer is a wall that the script can open
duration: 1s
world:
  map_file: {path: yard.tmx, solid: [Solid, Props]}
script:
  - {at: 0.5s, open: gate}
expect:
  - first: reachable(post[0], post[1])
    at: 0.5s
