extends Node
## Writes a playtest log, with a line for each physics frame.

const StakeoutCast := preload("cast.gd")
const StakeoutWalls := preload("walls.gd")

## Bytes kept for the first line, which is rewritten when play brings a new state or event.
const GREETING_ROOM := 16384

var _file: FileAccess
var _cast: StakeoutCast
var _walls := StakeoutWalls.new()
## The instance of the scene whose doors those are.
var _scene_id := 0
var _declared := -1
var _time := 0.0


func _init(folder: String) -> void:
	name = "StakeoutRecorder"
	# It reads each frame after the game has stepped.
	process_physics_priority = 1 << 30
	var now := Time.get_datetime_string_from_system().replace(":", "-")
	var path := folder.path_join("%s-%d.jsonl" % [now, OS.get_process_id()])
	DirAccess.make_dir_recursive_absolute(folder)
	_file = FileAccess.open(path, FileAccess.WRITE)
	if _file:
		print("stakeout: recording to ", _file.get_path_absolute())
	else:
		_stop("can't write %s: %s" % [path, error_string(FileAccess.get_open_error())])


func _ready() -> void:
	_cast = StakeoutCast.new(get_tree())


func _physics_process(delta: float) -> void:
	if not _file:
		return
	var line := _cast.frame()
	line.walls = _moved_doors()
	line.time = snappedf(_time, 0.000001)
	_time += delta
	for actor: String in line.actors:
		var fields: Variant = line.actors[actor]
		if fields and fields.get("state"):
			_cast.states[fields.state] = true
		if fields and _is_new(actor):
			fields.groups = _cast.probes[actor].marker.groups
	if _cast.problem():
		_stop(_cast.problem())
	elif _greet() and not _file.store_line(JSON.stringify(line)):
		_stop("can't write " + _file.get_path_absolute())
	elif _file:
		_file.flush()


func _moved_doors() -> Dictionary:
	var scene := get_tree().current_scene
	if scene and scene.get_instance_id() != _scene_id:
		_scene_id = scene.get_instance_id()
		if get_tree().has_group(StakeoutWalls.DOOR):
			_walls.find(scene)
	return _walls.moved()


func _is_new(actor: String) -> bool:
	var marker := _cast.probes[actor].marker
	var is_new := not marker.has_meta(&"stakeout_logged")
	marker.set_meta(&"stakeout_logged", true)
	return is_new and not marker.groups.is_empty()


func _greet() -> bool:
	if _declared == _cast.states.size() + _cast.events.size():
		return true
	_declared = _cast.states.size() + _cast.events.size()
	var text := JSON.stringify(_cast.greeting(), "", false)
	var spare := GREETING_ROOM - text.to_utf8_buffer().size()
	if spare < 0:
		_stop("the names of the states and events take over %d bytes" % GREETING_ROOM)
		return false
	_file.seek(0)
	_file.store_line(text + " ".repeat(spare))
	_file.seek_end()
	return true


## A fault in the log must not spoil the playtest, so the game goes on.
func _stop(why: String) -> void:
	push_error("stakeout: not recording: " + why)
	_file = null
	queue_free()
