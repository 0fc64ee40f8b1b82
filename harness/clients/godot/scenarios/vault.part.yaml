# What every scenario shares. To export the walls again:
#   godot --headless --script addons/stakeout/export.gd -- game/vault.tscn scenarios/walls.part.yaml
include: walls.part.yaml
game: godot
types:
  # What the guard's sight should be. game/guard.gd has the same in pixels.
  guard: {sight: {range: 8, fov: 100}}
