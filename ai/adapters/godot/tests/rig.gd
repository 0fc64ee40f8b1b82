extends SceneTree
## Runs each method of a subclass whose name starts with test_, in a scene of its own.

const METRE := 32.0

var scene: Node
var world: StakeoutWorld
var flat := true

var _errors := Errors.new()
var _failures := 0


class Errors:
	extends Logger

	var all: PackedStringArray = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		_rationale: String,
		_notify: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		all.append(code)


func _initialize() -> void:
	OS.add_logger(_errors)
	for method in get_method_list():
		for is_flat: bool in [true, false] if method.name.begins_with("test_") else []:
			flat = is_flat
			scene = Node2D.new() if flat else Node3D.new()
			world = StakeoutWorld.new()
			world.tasks = ["shout"]
			scene.add_child(world)
			root.add_child(scene)
			await process_frame
			print("-- %s in %s" % [method.name, "2D" if flat else "3D"])
			await call(method.name)
			scene.free()
			check(_errors.all, PackedStringArray())
			_errors.all.clear()
	OS.remove_logger(_errors)
	print("%d failed" % _failures)
	quit(1 if _failures else 0)


func check(got: Variant, wanted: Variant) -> void:
	if typeof(got) != typeof(wanted) and not (got is StringName) or got != wanted:
		_failures += 1
		print("FAILED: got %s, wanted %s" % [got, wanted])


func check_near(body: Node, x: float, z: float) -> void:
	if body.position.distance_to(at(x, z)) > at(0.1, 0).x:
		check(body.position, at(x, z))


## There must have been one error since it last asked, with these words in it.
func check_error(words: String) -> void:
	var said := "\n".join(_errors.all)
	check(words if _errors.all.size() == 1 and words in said else said, words)
	_errors.all.clear()


func at(x: float, z: float) -> Variant:
	return Vector2(x, z) * METRE if flat else Vector3(x, 0, z)


## A 2D or a 3D one of a class.
func make(kind: String) -> Variant:
	return ClassDB.instantiate(kind + ("2D" if flat else "3D"))


func box(kind: String, x: float, z: float, width: float, depth: float) -> Node:
	var body: Node = make(kind)
	var shape: Node = make("CollisionShape")
	shape.shape = RectangleShape2D.new() if flat else BoxShape3D.new()
	shape.shape.size = at(width, depth) if flat else Vector3(width, 2, depth)
	shape.position = at(0, 0) if flat else Vector3.UP
	body.add_child(shape)
	body.position = at(x, z)
	return body


func wall(x: float, z: float, width: float, depth: float) -> Node:
	var body := box("StaticBody", x, z, width, depth)
	scene.add_child(body)
	return body


## It faces east.
func actor(called: String, type: String, x: float, z: float) -> StakeoutAgent:
	var body := box("CharacterBody", x, z, 0.5, 0.5)
	var agent := StakeoutAgent.new()
	if type:
		agent.types_file = "res://tests/cast.part.yaml"
		agent.actor_type = type
	if not flat:
		body.rotation.y = -PI / 2
	body.name = called
	body.add_child(agent)
	scene.add_child(body)
	return agent


## A navigation region, 10 m deep, between two values of x.
func ground(west: float, east: float) -> Node:
	var region: Node = make("NavigationRegion")
	var mesh: Resource = NavigationPolygon.new() if flat else NavigationMesh.new()
	mesh.vertices = [at(0, 0), at(east - west, 0), at(east - west, 10), at(0, 10)]
	mesh.add_polygon(PackedInt32Array([0, 1, 2, 3]))
	region.set("navigation_polygon" if flat else "navigation_mesh", mesh)
	region.position = at(west, 0)
	scene.add_child(region)
	return region


## Waits for this many ticks, in which these agents' bodies move as they want.
func ticks(count: int, movers: Array[StakeoutAgent] = []) -> void:
	for _tick in count:
		await physics_frame
		await process_frame
		for agent in movers:
			agent.get_parent().position += agent.velocity / 60


## An array that takes the arguments of each emission.
func heard(emitted: Signal) -> Array:
	var all := []
	emitted.connect(func(...given: Array) -> void: all.append(given))
	return all
