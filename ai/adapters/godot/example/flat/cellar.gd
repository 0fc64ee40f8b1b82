extends Node2D
## The arrows move the thief, Enter makes a noise, and Tab opens or shuts the door.


func _ready() -> void:
	$Floor.bake_navigation_polygon(false)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		$StakeoutWorld.make_noise($Thief.position, 640.0)
	elif event.is_action_pressed("ui_focus_next"):
		$Door/Shape.disabled = not $Door/Shape.disabled
		$Door.visible = not $Door/Shape.disabled
