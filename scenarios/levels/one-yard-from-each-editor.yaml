name: The same yard from Tiled's XML, Tiled's JSON and LDtk
duration: 1 tick
cases:
  file: [yard.tmx, yard.tmj, yard.ldtk]
world:
  map_file: {path: $file, solid: Walls}
expect:
  - that: post[0] ~= [1.5, 1.5] and post[1] ~= [5.5, 1.5]
  - that: not line_of_sight(post[0], post[1])
  # A diagonal and a straight step down, two under the wall, and the same up again.
  - that: path_cost(post[0], post[1]) ~= 6.8284
