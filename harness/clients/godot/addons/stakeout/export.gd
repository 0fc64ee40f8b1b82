extends SceneTree
## Exports a scene's colliders from the command line.

const StakeoutPart := preload("part.gd")

const USAGE := (
	"usage: godot --headless --script addons/stakeout/export.gd --"
	+ " SCENE FILE.part.yaml [--sight=1,2] [--movement=1,2]"
)


func _initialize() -> void:
	var problem := _export(OS.get_cmdline_user_args())
	if problem:
		printerr("stakeout: ", problem)
	quit(1 if problem else 0)


func _export(arguments: PackedStringArray) -> String:
	var paths := PackedStringArray()
	var masks := {}
	for argument in arguments:
		var flag := argument.get_slice("=", 0)
		if flag in ["--sight", "--movement"]:
			masks[flag] = 0
			for layer in argument.get_slice("=", 1).split(","):
				if not layer.is_valid_int() or int(layer) < 1 or int(layer) > 32:
					return "%s takes layers from 1 to 32, as in %s=1,2" % [flag, flag]
				masks[flag] |= 1 << int(layer) - 1
		else:
			paths.append(argument)
	if paths.size() != 2:
		return USAGE
	var packed := load(paths[0]) as PackedScene if ResourceLoader.exists(paths[0]) else null
	if not packed:
		return "can't load the scene " + paths[0]
	var scene := packed.instantiate()
	var layers := StakeoutPart.layers_in(scene)
	layers = Vector2i(masks.get("--sight", layers.x), masks.get("--movement", layers.y))
	var problem := StakeoutPart.export(scene, layers, paths[1])
	scene.free()
	return problem
