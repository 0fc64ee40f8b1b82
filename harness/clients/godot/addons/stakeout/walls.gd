extends RefCounted
## The walls that a script can open and close: the scenario's, or those of the scene.

const StakeoutColliders := preload("colliders.gd")
const StakeoutLevel := preload("level.gd")
const StakeoutUnits := preload("units.gd")

## Metres, for a wall with no top.
const TALL := 100.0

## By the name of each wall, the nodes of its shapes.
var _shapes: Dictionary[String, Array] = {}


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


## Takes the scene's colliders, under the names that the exporter gives them.
func find(scene: Node, level: StakeoutLevel) -> void:
	for wall in StakeoutColliders.new(scene, StakeoutColliders.layers_of(level)).walls:
		if "disabled" in wall.node or "use_collision" in wall.node:
			_shapes[wall.name] = [wall.node]


## Returns false if there is no such wall.
func set_open(wall: String, open: bool) -> bool:
	var shapes: Array = _shapes.get(wall.get_slice("#", 0), [])
	for shape: Node in shapes.filter(is_instance_valid):
		var method := "open" if open else "close"
		var body := shape if "use_collision" in shape else shape.get_parent()
		if body.has_method(method):
			body.call(method)
		elif body == shape:
			shape.use_collision = not open
		else:
			shape.disabled = open
	return not shapes.is_empty()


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
