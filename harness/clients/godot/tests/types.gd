extends SceneTree
## Compiles each script that is named after `--`. Godot prints any error.


func _initialize() -> void:
	var failed := false
	for path in OS.get_cmdline_user_args():
		var script: GDScript = load(path)
		failed = failed or not (script and script.can_instantiate())
	quit(int(failed))
