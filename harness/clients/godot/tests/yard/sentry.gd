extends CharacterBody3D
## Its origin is at its middle, and its states are nodes.

const SIGHT := 10.0
const SPEED := 3.0
## From the origin of a body up to its eyes.
const EYE := Vector3(0.0, 0.6, 0.0)

var seen: Array[Node3D] = []
var memory := {"zone": "nowhere"}
var mood := "calm"
var awake := true
var coins := 0
var friend: Node3D
var post := Vector3.ZERO
var luck := randf()
var physics_time := 0.0
var process_time := 0.0
var met: Object
var rung := false
var rate := 0

@onready var current: Node = $States/Watch
@onready var home := global_position
@onready var _agent: NavigationAgent3D = $NavigationAgent3D
@onready var _eyes: RayCast3D = $Eyes


func _ready() -> void:
	get_tree().create_timer(0.5).timeout.connect(func() -> void: rung = true)


func _process(delta: float) -> void:
	process_time += delta


func _physics_process(delta: float) -> void:
	physics_time += delta
	met = _due_south()
	rate = Engine.physics_ticks_per_second
	seen.assign(get_tree().get_nodes_in_group("burglars").filter(_sees))
	if seen and awake:
		current = $States/GiveChase
		_agent.target_position = seen[0].global_position * Vector3(1, 0, 1)
	if current == $States/GiveChase:
		var step := (_agent.get_next_path_position() - global_position) * Vector3(1, 0, 1)
		if _agent.is_navigation_finished():
			current = $States/Watch
		elif step:
			look_at(global_position + step)
			velocity = step.normalized() * SPEED
			move_and_slide()


func jobs() -> Array[String]:
	return ["run" if current == $States/GiveChase else "stand"]


func _due_south() -> Object:
	var ray := PhysicsRayQueryParameters3D.create(home, home + Vector3.BACK * 20.0, 4, [get_rid()])
	return get_world_3d().direct_space_state.intersect_ray(ray).get("collider")


func _sees(burglar: Node3D) -> bool:
	_eyes.target_position = _eyes.to_local(burglar.global_position + EYE)
	_eyes.force_raycast_update()
	return _eyes.target_position.length() <= SIGHT and not _eyes.is_colliding()
