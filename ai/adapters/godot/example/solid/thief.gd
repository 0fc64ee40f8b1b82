extends CharacterBody3D

const SPEED := 4.0


func _physics_process(_delta: float) -> void:
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	velocity = Vector3(way.x, 0, way.y) * SPEED
	move_and_slide()
