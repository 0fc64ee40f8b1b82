# Exported by Stakeout's Godot addon from res://game/vault.tscn. Edits will be lost.
world:
  walls:
    wall_north: {min: [0, 0], max: [20, 0.5]}
    wall_south: {min: [0, 11.5], max: [20, 12]}
    wall_west: {min: [0, 0.5], max: [0.5, 11.5]}
    wall_east: {min: [19.5, 0.5], max: [20, 11.5]}
    wall_upper: {min: [14, 0.5], max: [14.5, 5]}
    wall_lower: {min: [14, 7], max: [14.5, 11.5]}
    wall_porch: {min: [4, 7], max: [4.5, 11.5]}
    door: {min: [14, 5], max: [14.5, 7], tags: ["door"]}
    crate: {min: [8, 5.5], max: [9, 6.5]}
