class_name Actor
extends CharacterBody3D

enum State { IDLE, CHASE }

const EYE := Vector3(0.0, 1.5, 0.0)

@export var player: Node3D

var state := State.IDLE
var can_see_player := false


func _physics_process(_delta: float) -> void:
	var offset := player.global_position - global_position
	$Eyes.target_position = $Eyes.to_local(player.global_position + EYE)
	$Eyes.force_raycast_update()
	can_see_player = offset.length() <= Alarm.sight_range and not $Eyes.is_colliding()
	state = State.CHASE if can_see_player else State.IDLE
	if state == State.CHASE:
		velocity = offset.normalized() * 2.0
		move_and_slide()
