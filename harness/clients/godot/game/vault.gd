extends Node2D
## Reach the gold unseen. Enter works the door when the thief is beside it.

const CRATES_LAYER := 2
## Pixels.
const DOOR_REACH := 56.0

@onready var _floor: NavigationRegion2D = $Floor
@onready var _door: Node2D = $Floor/Door
@onready var _banner: Label = $Banner


func _ready() -> void:
	_map_floor()


func _unhandled_key_input(event: InputEvent) -> void:
	var thief := get_tree().get_first_node_in_group("thieves") as Node2D
	if event.is_action_pressed("ui_text_newline") and thief:
		if thief.global_position.distance_to(_door.global_position) <= DOOR_REACH:
			_door.toggle()
	elif event.is_action_pressed("ui_cancel"):
		get_tree().reload_current_scene()


func _map_floor() -> void:
	# On another thread, the bake would end in a different tick from run to run.
	_floor.bake_navigation_polygon(false)


func _on_noise(where: Vector2, radius: float) -> void:
	get_tree().call_group("guards", "hear", where, radius)


func _on_guard_caught(_thief: Node2D) -> void:
	_banner.text = "Caught! Esc starts again."


func _on_gold_body_entered(body: Node2D) -> void:
	if body.is_in_group("thieves"):
		_banner.text = "The gold is yours. Esc starts again."


# `with: {wrong_mask: true}` plants a fault for `stakeout explore` to find.
func _on_stakeout_began(settings: Dictionary) -> void:
	if settings.get("wrong_mask", false):
		$Guard/Eyes.set_collision_mask_value(CRATES_LAYER, false)
