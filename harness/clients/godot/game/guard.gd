extends CharacterBody2D
## Walks its round, looks into noises, and runs down any thief that it sees.

signal caught(thief: Node2D)

enum State { PATROL, INVESTIGATE, CHASE, SEARCH }

## Pixels.
const SIGHT := 256.0
const REACH := 24.0
## Degrees, from one edge of the cone to the other.
const FIELD_OF_VIEW := 100.0
## Pixels a second.
const WALK := 64.0
const RUN := 112.0
## Radians a second.
const TURN := TAU
## Seconds that it looks about before it gives up.
const PATIENCE := 2.0

## The points of its round. With none, it keeps its post.
@export var route: PackedVector2Array = []

var state := State.PATROL
## The thief that it sees, if any.
var quarry: Node2D
## The thief that it is after. It keeps to one that it has lost sight of, until the chase ends.
var target: Node2D
var alarms := 0

var _stop := 0
var _searched := 0.0
var _holding := false

@onready var _agent: NavigationAgent2D = $NavigationAgent2D
@onready var _eyes: RayCast2D = $Eyes
@onready var _post := global_position


func _ready() -> void:
	_agent.target_position = _post


func _physics_process(delta: float) -> void:
	_look()
	if quarry:
		if state != State.CHASE:
			alarms += 1
		state = State.CHASE
		target = quarry
		_agent.target_position = quarry.global_position
	match state:
		State.PATROL:
			_patrol(delta)
		State.SEARCH:
			_search(delta)
		_:
			_pursue(delta)
	queue_redraw()


func _draw() -> void:
	var half := deg_to_rad(FIELD_OF_VIEW) / 2.0
	var colour := Color.RED if state == State.CHASE else Color.GOLD
	draw_arc(Vector2.ZERO, SIGHT / 2.0, -half, half, 24, Color(colour, 0.12), SIGHT)
	draw_circle(Vector2.ZERO, 10.0, colour)


func hear(where: Vector2, radius: float) -> void:
	if state != State.CHASE and global_position.distance_to(where) <= radius:
		state = State.INVESTIGATE
		_agent.target_position = where


## Where it is going, or null while it stands.
func destination() -> Variant:
	if state == State.SEARCH or _agent.is_navigation_finished():
		return null
	return _agent.get_final_position()


func _look() -> void:
	quarry = null
	for thief: Node2D in get_tree().get_nodes_in_group("thieves"):
		var offset := to_local(thief.global_position)
		if offset.length() <= SIGHT and absf(offset.angle()) <= deg_to_rad(FIELD_OF_VIEW) / 2.0:
			_eyes.target_position = offset
			_eyes.force_raycast_update()
			if not _eyes.is_colliding():
				quarry = thief


func _patrol(delta: float) -> void:
	var next := route[_stop % route.size()] if route else _post
	if _agent.target_position != next:
		_agent.target_position = next
	if not _walk(WALK, delta):
		_stop += 1


func _pursue(delta: float) -> void:
	var in_reach := quarry and global_position.distance_to(quarry.global_position) <= REACH
	if in_reach and not _holding:
		caught.emit(quarry)
	# A thief that walks on leaves its reach every few ticks, and is not caught anew each time.
	var is_close := global_position.distance_to(_agent.target_position) < 2.0 * REACH
	_holding = in_reach or (_holding and is_close)
	if not in_reach and not _walk(RUN if state == State.CHASE else WALK, delta) and not quarry:
		state = State.SEARCH
		target = null
		_holding = false
		_searched = 0.0


func _search(delta: float) -> void:
	rotation += TAU / PATIENCE * delta
	_searched += delta
	if _searched >= PATIENCE:
		state = State.PATROL


## Returns false once it has arrived.
func _walk(speed: float, delta: float) -> bool:
	var step := _agent.get_next_path_position() - global_position
	if _agent.is_navigation_finished():
		return false
	velocity = (step / delta).limit_length(speed)
	rotation = rotate_toward(rotation, step.angle(), TURN * delta)
	move_and_slide()
	return true
