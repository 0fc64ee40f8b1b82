extends SceneTree
## Plays the vault with its keys: out from behind the porch, and then into the guard's view.
## It ends as a crash would.

## From each frame on, the key that is held.
const KEYS := {0: "ui_up", 75: "ui_right", 130: ""}
const FRAMES := 900

var _frame := 0
var _held := ""


func _initialize() -> void:
	change_scene_to_file("res://game/vault.tscn")


func _physics_process(_delta: float) -> bool:
	if KEYS.has(_frame):
		if _held:
			Input.action_release(_held)
		_held = KEYS[_frame]
		if _held:
			Input.action_press(_held)
	if _frame == 60:
		current_scene.get_node("Floor/Door").toggle()
	_frame += 1
	if _frame == FRAMES:
		OS.kill(OS.get_process_id())
	return false
