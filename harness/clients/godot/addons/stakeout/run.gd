extends SceneTree
## The main loop under Stakeout, which runs the game one tick for each line of standard input:
## [code]godot --headless --no-header --fixed-fps 60 --script addons/stakeout/run.gd[/code]

const StakeoutActor := preload("actor.gd")
const StakeoutClock := preload("clock.gd")
const StakeoutStage := preload("stage.gd")

const RESET_SETTING := "stakeout/reset"
const LONGEST_LINE := 16 << 20
## Paused frames before tick 0, in which tile maps make their bodies and navigation maps sync.
const SETTLING_FRAMES := 4
## Work on other threads would end in a different tick from run to run.
const THREADED: PackedStringArray = [
	"navigation/world/map_use_async_iterations",
	"navigation/world/region_use_async_iterations",
	"navigation/avoidance/thread_model/avoidance_use_multiple_threads",
]

var _errors := ScriptErrors.new()
var _clock := StakeoutClock.new()
var _stage: StakeoutStage
var _hello: Dictionary
var _autoloads: Array[Node]
var _settling := 0
var _paused_itself := false
var _tick := -1
var _step := 0.0
var _ended := false


class ScriptErrors:
	extends Logger

	## How the runtime's extension begins each of its errors.
	const OF_THE_RUNTIME := "Stakeout: "

	var first := ""
	var _mutex := Mutex.new()

	func _log_error(
		_function: String,
		file: String,
		line: int,
		code: String,
		rationale: String,
		_notify: bool,
		type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		_mutex.lock()
		if type == ERROR_TYPE_SCRIPT and first.is_empty():
			first = "a script failed at %s:%d: %s" % [file, line, rationale if rationale else code]
		elif type == ERROR_TYPE_ERROR and first.is_empty() and code.begins_with(OF_THE_RUNTIME):
			first = code.trim_prefix(OF_THE_RUNTIME)
		_mutex.unlock()


# The autoloads are made after this, so they too are seeded and watched.
func _init() -> void:
	OS.add_logger(_errors)
	set_meta(StakeoutActor.LOG_DECIDED, true)
	for setting in THREADED:
		ProjectSettings.set_setting(setting, false)
	_greeted_by(_receive())


func _initialize() -> void:
	_autoloads = root.get_children()
	_clock.end_frame()
	if not _ended:
		_load()


func _finalize() -> void:
	OS.remove_logger(_errors)
	if _stage:
		_stage.clear()


# This comes before any node's step, and after Godot has delivered all that the last step caused.
func _physics_process(delta: float) -> bool:
	_step = delta
	_clock.begin_frame()
	if not _ended and not _stage:
		_load()
	if not _is_well():
		return true
	if _settling > 0:
		_settle()
	else:
		_answer()
		if _is_well():
			_take(_receive())
	return not _is_well()


func _process(delta: float) -> bool:
	if not is_equal_approx(delta, _step):
		_fail("the command needs `--fixed-fps %d`" % StakeoutClock.FIXED_FPS)
	# Timers run after every node, and the newest runs last.
	create_timer(0.0).timeout.connect(_clock.end_frame)
	return _ended


func _greeted_by(hello: Dictionary) -> void:
	if _ended:
		return
	if hello.get("stakeout") != 1.0:
		_fail("this addon speaks version 1 of the protocol, but got %s" % JSON.stringify(hello))
		return
	_hello = hello
	_clock.rate = hello.rate
	_clock.stopped = true
	_tick = -1
	_seed()


func _seed() -> void:
	seed(int(fmod(_hello.seed, 2.0 ** 63)))


func _load() -> void:
	_seed()
	_settling = SETTLING_FRAMES
	_stage = StakeoutStage.new(self, _hello)


func _settle() -> void:
	if _settling == SETTLING_FRAMES:
		_paused_itself = paused
		paused = true
		# The game may have called randomize() as it started.
		_seed()
		_stage.begin()
	_settling -= 1
	_clock.stopped = _settling > 0


func _answer() -> void:
	var line: Dictionary
	if _tick < 0:
		paused = _paused_itself
		line = _stage.greeting()
		line.reset = ProjectSettings.get_setting(RESET_SETTING, false)
	else:
		line = _stage.frame()
		line.tick = _tick
	if _is_well():
		Engine.print_to_stdout = true
		print(JSON.stringify(line))


func _take(line: Dictionary) -> void:
	if line.has("tick"):
		_tick = line.tick
		_stage.step(line.poses, line.actions)
	elif not _ended:
		_reset()
		_greeted_by(line)


func _reset() -> void:
	_stage.clear()
	_stage = null
	for node in root.get_children():
		if is_instance_valid(node) and not node in _autoloads:
			node.free()
	for tween in get_processed_tweens():
		tween.kill()
	# The order in which bodies and regions are found depends on all that a world has ever held.
	var old := [root.world_2d, root.world_3d]
	root.world_2d = World2D.new()
	root.world_3d = World3D.new()
	# The viewport still needs an old world while it takes the new one.
	old.clear()
	paused = false
	Engine.time_scale = 1.0


func _receive() -> Dictionary:
	var json := JSON.new()
	var text := ""
	# On Windows a line may come in pieces.
	while not (text.ends_with("}") and json.parse(text) == OK):
		var piece := OS.read_string_from_stdin(LONGEST_LINE)
		text += piece
		if piece.is_empty() or not text.begins_with("{"):
			if text:
				_fail("this script is for Stakeout to start, and can't read: " + text.left(200))
			_ended = true
			return {}
	return json.data


func _is_well() -> bool:
	if _errors.first:
		_fail(_errors.first + (_import_hint() if "Parse Error" in _errors.first else ""))
	elif _stage and _stage.problem():
		_fail(_stage.problem() + ("" if current_scene else _import_hint()))
	return not _ended


func _import_hint() -> String:
	if FileAccess.file_exists("res://.godot/global_script_class_cache.cfg"):
		return ""
	return "\nThis project has not been imported. If it needs that: godot --headless --import"


func _fail(why: String) -> void:
	if not _ended:
		printerr("stakeout: ", why)
		quit(1)
	_ended = true
