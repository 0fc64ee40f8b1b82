# What yuka's Vision is set to see. The lint `x_ray` holds it to this.
types:
  guard: {sight: {range: 10, fov: 120}}
