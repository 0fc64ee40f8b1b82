extends CharacterBody2D

@onready var agent: StakeoutAgent = $StakeoutAgent


func _ready() -> void:
	agent.task_called.connect(_on_task_called)


func _physics_process(_delta: float) -> void:
	velocity = agent.velocity
	move_and_slide()


# The world's `tasks` has only `shout`.
func _on_task_called(task: StakeoutCall) -> void:
	print("Stop, %s!" % task.arguments.at.name)
	await get_tree().create_timer(0.5).timeout
	task.done()
