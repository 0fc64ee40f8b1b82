extends RefCounted
## Makes each of Godot's frames one tick, at any rate.
##
## Only the command line can fix the frame rate, and the scenario's rate is not known by then. So
## between frames, which is when Godot reads them, the physics rate is that of the command line and
## the time scale makes up the difference. Within a frame, the game finds the true values.

const FIXED_FPS := 60

var rate := FIXED_FPS
## While this holds, frames take no time.
var stopped := true

var _own_scale := 1.0
var _lent_scale := 1.0


func begin_frame() -> void:
	# A tween runs after end_frame, and may have set the scale since.
	if Engine.time_scale == _lent_scale:
		Engine.time_scale = _own_scale
	Engine.physics_ticks_per_second = rate


func end_frame() -> void:
	_own_scale = Engine.time_scale
	_lent_scale = 0.0 if stopped else _own_scale * FIXED_FPS / rate
	Engine.time_scale = _lent_scale
	Engine.physics_ticks_per_second = FIXED_FPS
