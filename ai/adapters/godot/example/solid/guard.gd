extends CharacterBody3D

@onready var agent: StakeoutAgent = $StakeoutAgent


func _ready() -> void:
	agent.task_called.connect(_on_task_called)


func _physics_process(delta: float) -> void:
	var wanted: Vector3 = agent.velocity
	if agent.is_on_link():
		global_position += wanted * delta
	else:
		velocity = Vector3(wanted.x, velocity.y, wanted.z) + get_gravity() * delta
		move_and_slide()


# The world's `tasks` has only `shout`.
func _on_task_called(task: StakeoutCall) -> void:
	print("Stop, %s!" % task.arguments.at.name)
	await get_tree().create_timer(0.5).timeout
	task.done()
