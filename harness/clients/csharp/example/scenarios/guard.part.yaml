# What the game's guard is meant to see. The lint `x_ray` holds it to this.
types:
  guard: {sight: {range: 8, fov: 110}}
