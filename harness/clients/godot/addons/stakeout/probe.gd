extends RefCounted
## Reads and writes one actor, by the settings of its StakeoutActor.

const StakeoutActor := preload("actor.gd")
const StakeoutMember := preload("member.gd")
const StakeoutNames := preload("names.gd")
const StakeoutShapes := preload("shapes.gd")
const StakeoutUnits := preload("units.gd")

var marker: StakeoutActor
var body: Node
var flat: bool
## The first mistake found in the marker's settings.
var problem := ""

## Metres from its feet up to its origin. Stakeout's positions are of the feet.
var _lift := 0.0
var _enum_names: Dictionary[int, String] = {}


func _init(of: StakeoutActor) -> void:
	marker = of
	body = of.body()
	flat = body is Node2D
	if body is Node3D:
		_lift = StakeoutShapes.depth_below(body)
	elif not flat:
		complain("its parent must be a Node2D or a Node3D")


func complain(about: String) -> void:
	if problem.is_empty():
		problem = "the StakeoutActor of %s: %s" % [body.name, about]


## Every state that it can be known to have.
func states() -> Array:
	var names := Array(marker.states)
	if marker.state.is_empty():
		return names
	var member := StakeoutMember.new(body, marker.state)
	var now: Variant = member.read()
	if now is Node and now.get_parent():
		for sibling: Node in now.get_parent().get_children():
			names.append(StakeoutNames.word(sibling.name))
	elif now is int and names.is_empty():
		var values := member.enum_values()
		for key: String in values:
			_enum_names[values[key]] = StakeoutNames.word(key)
		names = _enum_names.values()
	return names


## All that it reports. [param names_of] gives the names of the actors that a value stands for.
func read(names_of: Callable) -> Dictionary:
	var fields := {"position": StakeoutUnits.from_point(_feet())}
	var direction: Variant = _direction()
	if direction != null and not direction.is_zero_approx():
		fields.facing = StakeoutUnits.from_direction(direction.normalized())
	if marker.state:
		fields.state = _state()
	if marker.tasks:
		fields.tasks = _tasks()
	for sense: String in ["sees", "knows", "target"]:
		var path: String = marker.get(sense)
		if path:
			var names: Variant = names_of.call(_read(sense, path))
			if names == null:
				complain("`%s` must give a node, an array of nodes, a bool or null" % sense)
			elif sense == "target":
				fields.target = names[0] if names else null
			else:
				fields[sense] = names
	if marker.goal:
		fields.goal = _goal()
	if marker.facts:
		fields.facts = {}
		for fact in marker.facts:
			fields.facts[fact] = _fact(fact, names_of)
	return fields


## Takes a [code]position[/code] and a [code]facing[/code] from Stakeout.
func place(pose: Dictionary) -> void:
	if not (flat or body is Node3D):
		return
	var point: Variant = StakeoutUnits.to_point(pose.position, flat)
	body.global_position = point if flat else point + Vector3.UP * _lift
	var direction: Variant = StakeoutUnits.to_direction(pose.facing, flat)
	var angle: float = direction.angle() if flat else atan2(-direction.x, -direction.z)
	# Before the body is ready, the path may lead through a variable that is not yet set.
	var turns: Variant = StakeoutMember.new(body, marker.facing).read() if marker.facing else body
	if turns is Node2D and turns.is_inside_tree():
		turns.global_rotation = angle
	elif turns is Node3D and turns.is_inside_tree():
		turns.global_rotation.y = angle
	elif turns is float:
		_write("facing", marker.facing, angle)
	elif turns is Vector2 or turns is Vector3:
		_write("facing", marker.facing, direction)


## Places it with no journey. Physics would take a kinematic body there only in its next step.
func appear(pose: Dictionary) -> void:
	place(pose)
	if not (body is PhysicsBody2D or body is PhysicsBody3D):
		return
	body.force_update_transform()
	var server: Object = PhysicsServer2D if flat else PhysicsServer3D
	var rid: RID = body.get_rid()
	# The two servers number their modes and states alike.
	if server.body_get_mode(rid) == PhysicsServer2D.BODY_MODE_KINEMATIC:
		server.body_set_mode(rid, PhysicsServer2D.BODY_MODE_STATIC)
		server.body_set_state(rid, PhysicsServer2D.BODY_STATE_TRANSFORM, body.global_transform)
		server.body_set_mode(rid, PhysicsServer2D.BODY_MODE_KINEMATIC)


## Keeps a player where the script has it, with the velocity that brought it there.
func hold(pose: Dictionary, before: Dictionary, rate: float) -> void:
	body.set_process(false)
	body.set_physics_process(false)
	body.set_process_input(false)
	body.set_process_unhandled_input(false)
	place(pose)
	if body is CharacterBody2D or body is CharacterBody3D:
		var from: Variant = StakeoutUnits.to_point(before.position, flat)
		body.velocity = (StakeoutUnits.to_point(pose.position, flat) - from) * rate


func set_patrol(points: Array) -> void:
	if marker.patrol.is_empty():
		complain("the scenario gives it a `patrol`, so `patrol` needs the path to an array")
	else:
		_write("patrol", marker.patrol, points.map(StakeoutUnits.to_point.bind(flat)))


## Sets a fact, or adds to it. [param body_of] gives the node of a name, if that is an actor's.
func set_fact(fact: String, value: Variant, adds: bool, body_of: Callable) -> void:
	if not marker.facts.has(fact):
		var known := StakeoutNames.listed(marker.facts.keys())
		complain("the scenario sets the fact `%s`, but its `facts` are %s" % [fact, known])
		return
	var old: Variant = _read("facts", marker.facts[fact])
	if adds and (old is int or old is float):
		value += old
	elif value is Array:
		value = StakeoutUnits.to_point(value, flat)
	elif value is String and (old == null or old is Object):
		var actor: Node = body_of.call(value)
		if actor:
			value = actor
	_write("facts", marker.facts[fact], value)


func _feet() -> Variant:
	return body.global_position if flat else body.global_position - Vector3.UP * _lift


func _direction() -> Variant:
	var value: Variant = _read("facing", marker.facing) if marker.facing else body
	if value is Node2D:
		return value.global_transform.x
	if value is Node3D:
		return -value.global_basis.z
	if value is float:
		if flat:
			return Vector2.from_angle(value)
		return Vector3.FORWARD.rotated(Vector3.UP, value)
	if value is Vector2 or value is Vector3:
		return value
	complain("`facing` must give a direction, an angle or a node")
	return null


func _state() -> Variant:
	var value: Variant = _read("state", marker.state)
	if value is Node:
		return StakeoutNames.word(value.name)
	if value is String or value is StringName:
		return String(value) if value else null
	if value is int and _enum_names.has(value):
		return _enum_names[value]
	if value is int and value >= 0 and value < marker.states.size():
		return marker.states[value]
	if value is int:
		complain("its state is the number %d, so list the names in order under `states`" % value)
	elif value != null:
		complain("`state` must give an enum, a string or a node")
	return null


func _tasks() -> Array:
	var value: Variant = _read("tasks", marker.tasks)
	var names := []
	for task: Variant in value if value is Array or value is PackedStringArray else [value]:
		if task is Node:
			names.append(StakeoutNames.word(task.name))
		elif not (task == null or task is String or task is StringName):
			complain("`tasks` must give names or nodes")
		elif task:
			names.append(String(task))
	return names


func _goal() -> Variant:
	var value: Variant = _read("goal", marker.goal)
	if value is Node2D or value is Node3D:
		value = value.global_position
	if value is Vector2 or value is Vector3:
		return StakeoutUnits.from_point(value)
	if value != null:
		complain("`goal` must give a point, a node or null")
	return null


func _fact(fact: String, names_of: Callable) -> Variant:
	var value: Variant = _read("facts", marker.facts[fact])
	match typeof(value):
		TYPE_NIL, TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_STRING, TYPE_STRING_NAME:
			return value
		TYPE_VECTOR2, TYPE_VECTOR3:
			return StakeoutUnits.from_point(value)
	if value is Node:
		var names: Array = names_of.call(value)
		return names[0] if names else null
	complain("the fact `%s` must be a bool, a number, a string, a point or a node" % fact)
	return null


func _read(setting: String, path: String) -> Variant:
	var member := StakeoutMember.new(body, path)
	var value: Variant = member.read()
	if member.problem:
		complain('`%s` is "%s", but %s' % [setting, path, member.problem])
	return value


func _write(setting: String, path: String, value: Variant) -> void:
	var member := StakeoutMember.new(body, path)
	member.write(value)
	if member.problem:
		complain('`%s` is "%s", but %s' % [setting, path, member.problem])
