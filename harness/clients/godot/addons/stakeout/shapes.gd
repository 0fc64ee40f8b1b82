@tool
extends RefCounted
## The corners of collision shapes. A shape that has none gives an empty array.

## Metres by which a straight side may fall inside a curve. The lint x_ray allows 0.05.
const SAG := 0.01


## The outline of a shape that is drawn at [param metres] to one of its units.
static func outline(shape: Shape2D, metres: float) -> PackedVector2Array:
	if shape is RectangleShape2D:
		return rectangle(Rect2(-shape.size / 2.0, shape.size))
	if shape is ConvexPolygonShape2D:
		return shape.points
	if shape is CircleShape2D:
		return _circle(shape.radius, metres)
	if shape is CapsuleShape2D:
		var points := PackedVector2Array()
		var reach := Vector2(0.0, shape.height / 2.0 - shape.radius)
		for point in _circle(shape.radius, metres):
			points.append_array([point - reach, point + reach])
		return hull(points)
	return []


## Points whose convex hull is the shape.
static func corners(shape: Shape3D, metres: float) -> PackedVector3Array:
	if shape is BoxShape3D:
		return prism(rectangle(Rect2(-0.5, -0.5, 1.0, 1.0)), 1.0, shape.size)
	if shape is ConvexPolygonShape3D:
		return shape.points
	if shape is CylinderShape3D:
		return prism(_circle(shape.radius, metres), shape.height)
	if not (shape is SphereShape3D or shape is CapsuleShape3D):
		return []
	var points := PackedVector3Array()
	var straight: float = shape.height - 2.0 * shape.radius if shape is CapsuleShape3D else 0.0
	var ring := _circle(shape.radius, metres)
	for turn in ring:
		if turn.x >= -0.0001 and turn.y >= -0.0001:
			var width: float = turn.x / shape.radius
			points += prism(ring, straight + 2.0 * turn.y, Vector3(width, 1.0, width))
	return points


static func prism(base: PackedVector2Array, height: float, by := Vector3.ONE) -> PackedVector3Array:
	var points := PackedVector3Array()
	for point in base:
		points.append(Vector3(point.x, -height / 2.0, point.y) * by)
		points.append(Vector3(point.x, height / 2.0, point.y) * by)
	return points


static func rectangle(rect: Rect2) -> PackedVector2Array:
	var low := rect.position
	return [low, Vector2(rect.end.x, low.y), rect.end, Vector2(low.x, rect.end.y)]


## The rectangle along the axes that the polygon is, or an empty one if it is none.
static func as_rectangle(polygon: PackedVector2Array) -> Rect2:
	if polygon.size() != 4:
		return Rect2()
	var rect := Rect2(polygon[0], polygon[2] - polygon[0]).abs()
	return rect if Array(rectangle(rect)).all(Array(polygon).has) else Rect2()


static func hull(points: PackedVector2Array) -> PackedVector2Array:
	return Geometry2D.convex_hull(points).slice(0, -1)


## How far a body's shapes reach below its origin.
static func depth_below(body: Node3D) -> float:
	var depth := 0.0
	for child in body.get_children():
		if child is CollisionShape3D:
			for corner in corners(child.shape, 1.0):
				depth = maxf(depth, -(body.basis * (child.transform * corner)).y)
	return depth


# The count is a multiple of four, so that the circle keeps its full width and depth.
static func _circle(radius: float, metres: float) -> PackedVector2Array:
	var count := 4 * ceili(PI / acos(maxf(1.0 - SAG / (radius * metres), 0.9)) / 4.0)
	var points := PackedVector2Array()
	for index in count:
		points.append(Vector2.from_angle(TAU * index / count) * radius)
	return points
