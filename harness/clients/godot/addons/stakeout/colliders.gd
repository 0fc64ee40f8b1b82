@tool
extends RefCounted
## A scene's static colliders as Stakeout's walls. The scene need not be in the tree.

const StakeoutActor := preload("actor.gd")
const StakeoutLevel := preload("level.gd")
const StakeoutNames := preload("names.gd")
const StakeoutShapes := preload("shapes.gd")
const StakeoutUnits := preload("units.gd")

## Metres. A shape whose top is no higher is floor.
const FLOOR := 0.05
## Metres. A wall rises from the floor, so it can't stand for a shape whose bottom is higher.
const OVERHEAD := 1.0

var walls: Array[Wall] = []
## A sentence for each collider that was skipped, or that its wall only roughly fits.
var notes: PackedStringArray = []

var _scene: Node
var _sight_layers := 1
var _movement_layers := 1
var _taken := {}
## How many walls have wanted each name.
var _counts: Dictionary[String, int] = {}


class Wall:
	var name: String
	## The node of its shape.
	var node: Node
	## In metres, as x and z.
	var polygon: PackedVector2Array
	var height := INF
	var blocks_sight: bool
	var blocks_movement: bool
	var tags: PackedStringArray


## Maps of tiles are named last, so to leave them out changes no other name.
func _init(scene: Node, with_maps := true) -> void:
	_scene = scene
	var nodes: Array[Node] = [scene]
	nodes += scene.find_children("*", "", true, false)
	var bodies := {}
	for node in nodes:
		if node is StakeoutLevel:
			_sight_layers = node.sight_layers
			_movement_layers = node.movement_layers
		elif node is StakeoutActor:
			var actor: String = node.actor_name
			actor = actor if actor else StakeoutNames.of_node(node.get_parent(), "actor")
			_taken[StakeoutNames.unique(actor, _taken)] = true
			bodies[node.get_parent()] = true
	for node in nodes:
		if not bodies.has(node):
			_add_node(node)
	for node: Node in nodes if with_maps else []:
		if node is TileMapLayer:
			_add_tiles(node)
		elif node.is_class("GridMap") and _is_chosen(node, node.collision_layer):
			_add_grid(node)


func _add_node(node: Node) -> void:
	if node is StaticBody2D or node is StaticBody3D:
		if _is_chosen(node, node.collision_layer):
			_add_body(node)
	elif node.is_class("CSGShape3D"):
		var is_root := node == _scene or not node.get_parent().is_class("CSGShape3D")
		if is_root and node.use_collision and _is_chosen(node, node.collision_layer):
			_add_csg(node)
	elif node is PhysicsBody2D or node is PhysicsBody3D:
		_skip(node, "it is not a static body")
	elif node.is_class("TileMap"):
		_skip(node, "a TileMap must first be turned into TileMapLayer nodes")


func _is_chosen(node: Node, layer: int) -> bool:
	var is_chosen := layer & (_sight_layers | _movement_layers) != 0
	if not is_chosen:
		_skip(node, "it is on no layer that a StakeoutLevel lists")
	return is_chosen


func _add_body(body: Node) -> void:
	var shapes := body.get_children().filter(func(it: Node) -> bool: return "disabled" in it)
	for shape: Node in shapes:
		var called := StakeoutNames.of_node(body, "wall")
		if shapes.size() > 1 and not shape.name.begins_with(shape.get_class()):
			called += "_" + StakeoutNames.word(shape.name).lstrip("_")
		var wall := _wall(called, shape, body, body.collision_layer)
		var place: Variant = _place_of(shape)
		if shape is CollisionPolygon2D:
			if shape.build_mode == CollisionPolygon2D.BUILD_SOLIDS:
				_add_flat(wall, place * shape.polygon)
			else:
				_skip(shape, "it is hollow")
		elif shape is CollisionPolygon3D:
			_add_extruded(wall, shape, place)
		elif shape is CollisionShape2D:
			var metres: float = maxf(place.x.length(), place.y.length())
			metres /= StakeoutUnits.pixels_per_metre()
			if _is_known(shape, shape.shape):
				_add_flat(wall, place * StakeoutShapes.outline(shape.shape, metres))
		elif shape is CollisionShape3D:
			_add_shape(wall, shape.shape, place)


func _is_known(node: Node, shape: Resource) -> bool:
	if shape is Shape2D and StakeoutShapes.outline(shape, 1.0):
		return true
	if shape is Shape3D and StakeoutShapes.corners(shape, 1.0):
		return true
	_skip(node, "a %s can't be a wall" % shape.get_class() if shape else "it has no shape")
	return false


func _add_shape(wall: Wall, shape: Shape3D, place: Transform3D) -> void:
	if _is_known(wall.node, shape):
		var size := place.basis.get_scale().abs()
		_add_solid(wall, place * StakeoutShapes.corners(shape, size[size.max_axis_index()]))


func _add_extruded(wall: Wall, shape: CollisionPolygon3D, place: Transform3D) -> void:
	var points := PackedVector3Array()
	for side: float in [-0.5, 0.5]:
		for point in shape.polygon:
			points.append(place * Vector3(point.x, point.y, side * shape.depth))
	# Lying flat, the polygon is its own footprint, which keeps any hollows in its outline.
	if is_equal_approx(absf(place.basis.z.normalized().y), 1.0):
		wall.polygon = _from_above(points.slice(0, shape.polygon.size()))
	_add_solid(wall, points)


func _add_csg(node: Node) -> void:
	var shape: Shape3D
	if node.is_class("CSGBox3D"):
		shape = BoxShape3D.new()
		shape.size = node.size
	if not shape or node.find_children("*", "CSGShape3D", false, false):
		_skip(node, "of CSG nodes, only a lone box can be a wall")
		return
	var called := StakeoutNames.of_node(node, "wall")
	_add_shape(_wall(called, node, node, node.collision_layer), shape, _place_of(node))


func _add_grid(grid: Node) -> void:
	var cells: Array = grid.get_used_cells() if grid.mesh_library else []
	cells.sort()
	for cell: Vector3i in cells:
		var turn: Basis = grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var place: Transform3D = _place_of(grid) * Transform3D(turn, grid.map_to_local(cell))
		var shapes: Array = grid.mesh_library.get_item_shapes(grid.get_cell_item(cell))
		for index in range(0, shapes.size(), 2):
			var wall := _wall(StakeoutNames.of_node(grid, "wall"), grid, grid, grid.collision_layer)
			_add_shape(wall, shapes[index], place * shapes[index + 1])


func _add_tiles(tiles: TileMapLayer) -> void:
	if not (tiles.tile_set and tiles.enabled and tiles.collision_enabled):
		return
	for physics in tiles.tile_set.get_physics_layers_count():
		var layer := tiles.tile_set.get_physics_layer_collision_layer(physics)
		if _is_chosen(tiles, layer):
			for polygon in _merged(_tile_polygons(tiles, physics)):
				var wall := _wall(StakeoutNames.of_node(tiles, "wall"), tiles, tiles, layer)
				_add_flat(wall, _place_of(tiles) * polygon)


static func _tile_polygons(tiles: TileMapLayer, physics: int) -> Array[PackedVector2Array]:
	var polygons: Array[PackedVector2Array] = []
	var cells := tiles.get_used_cells()
	cells.sort()
	for cell in cells:
		var data := tiles.get_cell_tile_data(cell)
		var place := Transform2D.IDENTITY
		if tiles.is_cell_transposed(cell):
			place = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
		if tiles.is_cell_flipped_h(cell):
			place = Transform2D.FLIP_X * place
		if tiles.is_cell_flipped_v(cell):
			place = Transform2D.FLIP_Y * place
		place.origin = tiles.map_to_local(cell)
		for index in data.get_collision_polygons_count(physics) if data else 0:
			polygons.append(place * data.get_collision_polygon_points(physics, index))
	return polygons


## Joins rectangles that share a whole side, first into rows and then into blocks.
static func _merged(polygons: Array[PackedVector2Array]) -> Array[PackedVector2Array]:
	var rects: Array[Rect2] = []
	var rest: Array[PackedVector2Array] = []
	for polygon in polygons:
		var rect := StakeoutShapes.as_rectangle(polygon)
		if rect.has_area():
			rects.append(rect)
		else:
			rest.append(polygon)
	for along: Vector2 in [Vector2.RIGHT, Vector2.DOWN]:
		var across := Vector2.ONE - along
		var by_far_side: Dictionary[Rect2, Rect2] = {}
		rects.sort_custom(func(a: Rect2, b: Rect2) -> bool: return a.position < b.position)
		for rect in rects:
			var near := Rect2(rect.position, rect.size * across)
			var joined := rect.merge(by_far_side.get(near, rect))
			by_far_side.erase(near)
			var far := Rect2(rect.position + rect.size * along, near.size)
			by_far_side[far] = joined.merge(by_far_side.get(far, joined))
		rects.assign(by_far_side.values())
	rects.sort_custom(func(a: Rect2, b: Rect2) -> bool: return a.position < b.position)
	var merged: Array[PackedVector2Array] = []
	merged.assign(rects.map(StakeoutShapes.rectangle))
	return merged + rest


func _wall(called: String, node: Node, body: Node, layer: int) -> Wall:
	var wall := Wall.new()
	wall.name = called
	wall.node = node
	wall.blocks_sight = layer & _sight_layers != 0
	wall.blocks_movement = layer & _movement_layers != 0
	for group in body.get_groups():
		if not group.begins_with("_"):
			wall.tags.append(StakeoutNames.word(group))
	wall.tags.sort()
	return wall


func _add_flat(wall: Wall, pixels: PackedVector2Array) -> void:
	for point in pixels:
		wall.polygon.append(point / StakeoutUnits.pixels_per_metre())
	_add(wall)


func _add_solid(wall: Wall, points: PackedVector3Array) -> void:
	var bottom := INF
	wall.height = -INF
	for point in points:
		bottom = minf(bottom, point.y)
		wall.height = maxf(wall.height, point.y)
	if wall.height <= FLOOR:
		_skip(wall.node, "it is floor")
		return
	if bottom > OVERHEAD:
		_skip(wall.node, "it is overhead")
		return
	if wall.polygon.is_empty():
		wall.polygon = StakeoutShapes.hull(_from_above(points))
	var is_level := func(point: Vector3) -> bool:
		return point.y < bottom + FLOOR or point.y > wall.height - FLOOR
	if bottom > FLOOR or not Array(points).all(is_level) or _slopes(wall, points):
		_note("widened %s to an upright wall from the floor to its top" % _path_of(wall.node))
	_add(wall)


static func _slopes(wall: Wall, points: PackedVector3Array) -> bool:
	var top := Array(points).filter(func(it: Vector3) -> bool: return it.y > wall.height - FLOOR)
	var corners := Array(_from_above(top))
	for corner in wall.polygon:
		if not corners.any(func(it: Vector2) -> bool: return it.distance_to(corner) < FLOOR):
			return true
	return false


static func _from_above(points: PackedVector3Array) -> PackedVector2Array:
	var flat := PackedVector2Array()
	for point in points:
		flat.append(Vector2(point.x, point.z).snappedf(0.001))
	return flat


func _add(wall: Wall) -> void:
	var corners := PackedVector2Array()
	for corner in wall.polygon:
		if not corners.has(corner.snappedf(0.001)):
			corners.append(corner.snappedf(0.001))
	if StakeoutShapes.hull(corners).size() < 3 or not Geometry2D.triangulate_polygon(corners):
		_skip(wall.node, "its outline has no area, or crosses itself")
		return
	wall.polygon = corners
	_counts[wall.name] = _counts.get(wall.name, 0) + 1
	wall.name = StakeoutNames.unique(wall.name, _taken, _counts[wall.name])
	_taken[wall.name] = true
	walls.append(wall)


## The global transform, which Godot gives only to nodes in the tree.
func _place_of(node: Node) -> Variant:
	var parent := node.get_parent()
	var follows := parent is Node2D if node is Node2D else parent is Node3D
	if follows and node != _scene and not node.top_level:
		return _place_of(parent) * node.transform
	return node.transform


func _path_of(node: Node) -> String:
	return String(_scene.name) if node == _scene else String(_scene.get_path_to(node))


func _skip(node: Node, why: String) -> void:
	_note("skipped %s: %s" % [_path_of(node), why])


func _note(sentence: String) -> void:
	if not sentence in notes:
		notes.append(sentence)
