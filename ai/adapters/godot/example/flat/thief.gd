extends CharacterBody2D

const SPEED := 128.0


func _physics_process(_delta: float) -> void:
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	velocity = way * SPEED
	move_and_slide()
