game: {name: godot, with: {scene: "res://tests/yard/yard.tscn"}}
types:
  sentry: {sight: {range: 10, fov: 360}}
actors:
  sentry: {type: sentry, position: [0, 0]}
  burglar: {position: [11, 0]}
