class_name StakeoutLevel
extends Node
## Passes a scenario's settings and actions to the game. A scene needs at most one.
##
## Points and lengths in its signals are pixels in 2D, and metres in 3D.

## The scene is ready, and tick 0 is next.
signal began(settings: Dictionary)
## The script's [code]noise[/code].
signal noise_made(position: Variant, radius: float)
## The script's [code]send[/code].
signal sent(message: String, with: Dictionary)
## The script's [code]open[/code] or [code]close[/code]. If nothing is connected, the wall's own
## [code]open()[/code] or [code]close()[/code] is called, or else its shape is turned off or on.
signal wall_changed(wall: String, open: bool)
## The script has brought an actor in.
signal spawned(body: Node)
## The script is about to free an actor.
signal despawning(body: Node)
## Every action, as Stakeout sent it.
signal acted(verb: String, details: Variant)

## Colliders on these layers are walls that block sight.
@export_flags_2d_physics var sight_layers := 1
## Colliders on these layers are walls that block movement.
@export_flags_2d_physics var movement_layers := 1
## Builds the scenario's walls under this node's parent, before the scene is ready.
@export var build_walls := false
## By type, the scene to make for an actor that the level lacks. List those that the game spawns
## later too, so that their states and events are known from the start.
@export var scenes: Dictionary[String, PackedScene] = {}

## The scenario's [code]with[/code], set before the scene is ready. It is empty in ordinary play.
var settings := {}
