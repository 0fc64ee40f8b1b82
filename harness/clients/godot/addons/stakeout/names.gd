@tool
extends RefCounted
## Makes names that a scenario can use from the names of nodes.

## Words of YAML or of expressions, which an actor or a wall of that name would hide.
const RESERVED := (
	"north south east west true false yes no on off null none and or not it self time tick used "
	+ "total distance clearance line_of_sight reachable path_cost best abs count any all changed"
)

static var _unfit := RegEx.create_from_string("[^\\p{L}\\p{Nd}]+")


## "FrontDoor" gives "front_door", and "Guard2" gives "guard_2".
static func word(text: String) -> String:
	var made := _unfit.sub(text.to_snake_case(), "_", true).lstrip("_").rstrip("_")
	return "_" + made if made.is_empty() or made[0].is_valid_int() else made


## A name for [param node]. [param kind] is added if it would be no use alone.
static func of_node(node: Node, kind: String) -> String:
	var text := String(node.name)
	# Godot numbers nameless nodes by a counter that differs from run to run.
	if text.begins_with("@") or text.is_empty():
		text = node.scene_file_path.get_file().get_basename()
	var made := word(text)
	if made.begins_with("_"):
		return (kind + made).rstrip("_")
	return made + "_" + kind if made in RESERVED.split(" ") else made


## The first of "wall", "wall_2", "wall_3" and so on that is free, from [param number] on.
static func unique(wanted: String, taken: Dictionary, number := 1) -> String:
	var made := wanted if number == 1 else "%s_%d" % [wanted, number]
	while taken.has(made):
		number += 1
		made = "%s_%d" % [wanted, number]
	return made


## The names as a message lists them.
static func listed(names: Array) -> String:
	return "`%s`" % "`, `".join(PackedStringArray(names)) if names else "none"
