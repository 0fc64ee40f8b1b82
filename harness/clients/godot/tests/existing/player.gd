extends CharacterBody3D

var watcher: Actor


func _physics_process(_delta: float) -> void:
	var stick := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	velocity = Vector3(stick.x, 0.0, stick.y) * 4.0
	move_and_slide()
