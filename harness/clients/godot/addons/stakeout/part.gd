@tool
extends RefCounted
## Writes a scene's walls as a part file, which scenarios include.

const StakeoutColliders := preload("colliders.gd")
const StakeoutShapes := preload("shapes.gd")

## How the exporter knows its own files.
const MARK := "# Exported by Stakeout's Godot addon"


## Prints what it skipped. Returns why it wrote nothing, or an empty string.
static func export(scene: Node, path: String) -> String:
	if not path.ends_with(".part.yaml"):
		return "the name of %s must end in .part.yaml" % path
	if FileAccess.file_exists(path):
		var old := FileAccess.open(path, FileAccess.READ)
		if not old or old.get_length() > 0 and not old.get_line().begins_with(MARK):
			return "%s was not written by the exporter, so it is left as it is" % path
	var found := StakeoutColliders.new(scene)
	for note in found.notes:
		print(note)
	if found.walls.is_empty():
		return "%s has no static collider to export" % scene.scene_file_path
	var text := "%s from %s. Edits will be lost.\n" % [MARK, scene.scene_file_path]
	text += "world:\n  walls:\n"
	for wall in found.walls:
		text += "    %s: {%s}\n" % [wall.name, ", ".join(_settings(wall))]
	var error := _replace(path, text)
	if error:
		return "can't write %s: %s" % [path, error_string(error)]
	var count := found.walls.size()
	print("wrote %d %s to %s" % [count, "wall" if count == 1 else "walls", path])
	return ""


# A full disk or a kill leaves the old file whole.
static func _replace(path: String, text: String) -> Error:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir().path_join("."))
	var draft := path.get_base_dir().path_join(".stakeout-%d.tmp" % OS.get_process_id())
	var file := FileAccess.open(draft, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	file.store_string(text)
	file.close()
	var error := ERR_FILE_CANT_WRITE
	if FileAccess.get_file_as_string(draft) == text:
		error = DirAccess.rename_absolute(draft, path)
	if error:
		DirAccess.remove_absolute(draft)
	return error


static func _settings(wall: StakeoutColliders.Wall) -> PackedStringArray:
	var settings := PackedStringArray()
	var box := StakeoutShapes.as_rectangle(wall.polygon)
	if box.has_area():
		settings.append("min: %s, max: %s" % [_point(box.position), _point(box.end)])
	else:
		settings.append("polygon: [%s]" % ", ".join(Array(wall.polygon).map(_point)))
	if is_finite(wall.height):
		settings.append("height: " + _number(wall.height))
	if wall.blocks_sight != wall.blocks_movement:
		settings.append("blocks: " + ("sight" if wall.blocks_sight else "movement"))
	if wall.tags:
		settings.append('tags: ["%s"]' % '", "'.join(wall.tags))
	if wall.node.get("disabled"):
		settings.append("open: true")
	return settings


static func _point(point: Vector2) -> String:
	return "[%s, %s]" % [_number(point.x), _number(point.y)]


static func _number(metres: float) -> String:
	return "0" if absf(metres) < 0.0005 else String.num(metres, 3).trim_suffix(".0")
