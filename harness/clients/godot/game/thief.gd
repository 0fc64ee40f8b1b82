extends CharacterBody2D
## The player. The arrow keys move it, and Space knocks.

signal knocked(where: Vector2, radius: float)

## Pixels a second.
const SPEED := 128.0
## Pixels.
const KNOCK_RADIUS := 256.0


func _physics_process(_delta: float) -> void:
	velocity = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * SPEED
	if velocity:
		rotation = velocity.angle()
	move_and_slide()
	if Input.is_action_just_pressed("ui_select"):
		knocked.emit(global_position, KNOCK_RADIUS)


func _draw() -> void:
	draw_circle(Vector2.ZERO, 10.0, Color.SKY_BLUE)
