extends RefCounted
## The walls that a script can open and close: the scenario's, or those of the scene.

const StakeoutColliders := preload("colliders.gd")
const StakeoutLevel := preload("level.gd")
const StakeoutUnits := preload("units.gd")

## Metres, for a wall with no top.
const TALL := 100.0
## The group, or tag, of the walls that the game itself may open.
const DOOR := "door"

## By the name of each wall, the nodes of its shapes.
var _shapes: Dictionary[String, Array] = {}
## Whether each door was open when last asked.
var _doors: Dictionary[String, bool] = {}


## Makes a static body for each of the scenario's walls, beside [param level].
func build(walls: Dictionary, level: StakeoutLevel, flat: bool) -> void:
	for key: String in walls:
		var wall: Dictionary = walls[key]
		var body := _flat_body(wall) if flat else _solid_body(wall)
		var blocks: Array = wall.get("blocks", ["sight", "movement"])
		body.name = key
		body.top_level = true
		body.collision_layer = level.sight_layers if "sight" in blocks else 0
		body.collision_layer |= level.movement_layers if "movement" in blocks else 0
		for tag: String in wall.get("tags", []):
			body.add_to_group(tag)
		level.get_parent().add_child(body, true)
		_shapes.get_or_add(key.get_slice("#", 0), []).append(body.get_child(0))
		if body.is_in_group(DOOR):
			_doors[key.get_slice("#", 0)] = false


## Takes the scene's colliders, under the names that the exporter gives them.
func find(scene: Node) -> void:
	for wall in StakeoutColliders.new(scene, false).walls:
		_shapes[wall.name] = [wall.node]
		if DOOR in wall.tags:
			_doors.get_or_add(wall.name, false)


## The [code]walls[/code] of a line: the doors that have opened or closed since it last asked.
func moved() -> Dictionary:
	var changes := {}
	for door in _doors:
		var open := not _blocks(_shapes[door][0])
		if open != _doors[door]:
			_doors[door] = open
			changes[door] = {"open": open}
	return changes


## Returns false if there is no such wall.
func set_open(wall: String, open: bool) -> bool:
	var shapes: Array = _shapes.get(wall.get_slice("#", 0), [])
	for shape: Variant in shapes:
		if not is_instance_valid(shape):
			continue
		var method := "open" if open else "close"
		var body: Node = shape if "use_collision" in shape else shape.get_parent()
		if body.has_method(method):
			body.call(method)
		elif body == shape:
			shape.use_collision = not open
		else:
			shape.disabled = open
			# Rays would miss a shape until the next step, unless its body is placed anew.
			body.transform = body.transform
			body.force_update_transform()
	return not shapes.is_empty()


static func _blocks(shape: Variant) -> bool:
	if not (is_instance_valid(shape) and shape.is_inside_tree()):
		return false
	if "use_collision" in shape:
		return shape.use_collision and shape.collision_layer != 0
	return not shape.disabled and shape.get_parent().collision_layer != 0


static func _flat_body(wall: Dictionary) -> Node:
	var shape := CollisionPolygon2D.new()
	shape.polygon = wall.polygon.map(StakeoutUnits.to_point.bind(true))
	var body := StaticBody2D.new()
	body.add_child(shape)
	return body


static func _solid_body(wall: Dictionary) -> Node:
	var shape := CollisionPolygon3D.new()
	shape.polygon = wall.polygon.map(StakeoutUnits.to_direction.bind(true))
	shape.depth = TALL if wall.height == null else wall.height
	shape.margin = 0.001
	# The polygon is drawn in x and y, and has its depth on both sides.
	shape.basis = Basis(Vector3.RIGHT, Vector3.BACK, Vector3.DOWN)
	shape.position.y = shape.depth / 2.0
	var body := StaticBody3D.new()
	body.add_child(shape)
	return body
