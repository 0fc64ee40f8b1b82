extends SceneTree
## Exports a scene's colliders from the command line.

const StakeoutPart := preload("part.gd")

const USAGE := "usage: godot --headless --script addons/stakeout/export.gd -- SCENE NAME.part.yaml"


func _initialize() -> void:
	var problem := _export(OS.get_cmdline_user_args())
	if problem:
		printerr("stakeout: ", problem)
	quit(1 if problem else 0)


func _export(paths: PackedStringArray) -> String:
	if paths.size() != 2:
		return USAGE
	var packed := load(paths[0]) as PackedScene if ResourceLoader.exists(paths[0]) else null
	if not packed:
		return "can't load the scene " + paths[0]
	var scene := packed.instantiate()
	var problem := StakeoutPart.export(scene, paths[1])
	scene.free()
	return problem
