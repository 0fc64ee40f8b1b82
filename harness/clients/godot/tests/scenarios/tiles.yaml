name: The exported walls of a 2D scene are where Godot's rays find them
include: ../export/flat.part.yaml
game: {name: godot, with: {scene: "res://tests/export/flat.tscn"}}
duration: 30s
rate: 20
actors:
  eye: {position: [5.1, 5.2], sight: {range: 100, fov: 360}}
  walker: {position: [-3, -3]}
script:
  - {at: 0s, move: {actor: walker, to: [[13, -3], [13, 13], [-3, 13], [-3, -3]], speed: 2.2}}
expect:
  - {count: eye.lost(walker), at_least: 4}
  - always: eye.sees(walker) == line_of_sight(eye, walker)
