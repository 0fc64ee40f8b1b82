extends CharacterBody3D
## A player whose own code would carry it off, if the addon let that run.

var steps := 0


func _physics_process(_delta: float) -> void:
	steps += 1
	velocity = Vector3(0.0, 0.0, 5.0)
	move_and_slide()


func pace() -> float:
	return velocity.length()
