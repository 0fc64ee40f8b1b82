@tool
extends RefCounted
## Converts between Godot's points and Stakeout's, which are metres with x east, y up and z south.
## In 2D, down the screen is south.

const SETTING := "stakeout/pixels_per_metre"
const DEFAULT_PIXELS := 32.0


static func pixels_per_metre() -> float:
	return ProjectSettings.get_setting(SETTING, DEFAULT_PIXELS)


## A Vector2 in pixels or a Vector3 in metres, as Stakeout reads it.
static func from_point(point: Variant) -> Array:
	return from_direction(point / pixels_per_metre() if point is Vector2 else point)


static func from_direction(direction: Variant) -> Array:
	if direction is Vector2:
		return [_tidy(direction.x), 0.0, _tidy(direction.y)]
	return [_tidy(direction.x), _tidy(direction.y), _tidy(direction.z)]


## Stakeout's point as a Vector2 in pixels if [param flat], and otherwise as a Vector3.
static func to_point(point: Array, flat: bool) -> Variant:
	return to_direction(point, flat) * to_length(1.0, flat)


static func to_direction(direction: Array, flat: bool) -> Variant:
	if flat:
		return Vector2(direction[0], direction[-1])
	return Vector3(direction[0], direction[1] if direction.size() == 3 else 0.0, direction[-1])


static func to_length(metres: float, flat: bool) -> float:
	return metres * pixels_per_metre() if flat else metres


## JSON has one kind of number, but [code]match[/code] and array indices tell 2 from 2.0.
static func with_ints(value: Variant) -> Variant:
	if value is float and value == int(value):
		return int(value)
	if value is Array:
		return value.map(with_ints)
	if value is Dictionary:
		var whole := {}
		for key: String in value:
			whole[key] = with_ints(value[key])
		return whole
	return value


static func _tidy(number: float) -> float:
	return snappedf(number, 0.000001)
