extends RefCounted
## One run's scene: it sets that up as the scenario says, and does the script's actions in it.

const StakeoutActor := preload("actor.gd")
const StakeoutCast := preload("cast.gd")
const StakeoutLevel := preload("level.gd")
const StakeoutNames := preload("names.gd")
const StakeoutProbe := preload("probe.gd")
const StakeoutShipped := preload("shipped.gd")
const StakeoutUnits := preload("units.gd")
const StakeoutWalls := preload("walls.gd")

var _tree: SceneTree
var _hello: Dictionary
var _settings: Dictionary
## What the scenario says of each actor, present or absent.
var _roles: Dictionary
var _cast: StakeoutCast
var _level: StakeoutLevel
var _walls: StakeoutWalls
var _flat := true
var _greeting := {}
## Whether an actor that enters the tree now is one that the scenario brings in.
var _is_casting := true
## A copy of each actor as it was before it was ready, and the node that it was under.
var _spares: Dictionary[String, Node] = {}
var _homes := {}
## Where the script last had each player.
var _held: Dictionary[String, Dictionary] = {}
var _problem := ""


func _init(tree: SceneTree, hello: Dictionary) -> void:
	_tree = tree
	_hello = hello
	_settings = StakeoutUnits.with_ints(hello.with)
	_roles = hello.actors.merged(hello.get("absent", {}))
	_cast = StakeoutCast.new(tree)
	_cast.joined.connect(_on_joined)
	var main: String = ProjectSettings.get_setting("application/run/main_scene", "")
	var path := str(_settings.get("scene", main))
	var packed := load(path) as PackedScene if path and ResourceLoader.exists(path) else null
	if not packed:
		var why := "can't load the scene " + path if path else "the project has no main scene"
		_complain(why + ". Name one in the scenario: `with: {scene: res://level.tscn}`")
		return
	var scene := packed.instantiate()
	_prepare(scene)
	tree.root.add_child(scene)
	tree.current_scene = scene


func problem() -> String:
	return _problem if _problem else _cast.problem()


## Call this once the scene is ready.
func begin() -> void:
	_find_level(_tree.root)
	for wall: String in _hello.walls:
		if _hello.walls[wall].open:
			_set_wall(wall, true)
	if _level:
		_level.began.emit(_settings)


## Gives each actor its part, and returns the game's first line.
func greeting() -> Dictionary:
	_is_casting = false
	for actor: String in _hello.actors:
		if not _cast.probes.has(actor):
			_lacks(actor)
	for actor in _cast.probes:
		if _hello.actors.has(actor):
			_start(actor)
	for packed: PackedScene in _level.scenes.values() if _level else []:
		var sample := packed.instantiate()
		for marker in StakeoutCast.markers_in(sample):
			_cast.declare(StakeoutProbe.new(marker))
		sample.free()
	_greeting = _cast.greeting()
	for actor: String in _hello.get("absent", {}):
		_despawn(actor)
	return _greeting


func step(poses: Dictionary, actions: Array) -> void:
	_follow(poses)
	for action: Dictionary in actions:
		for verb: String in action:
			_act(verb, action[verb])
			if is_instance_valid(_level):
				_level.acted.emit(verb, action[verb])
	# An actor may be spawned and moved in one tick.
	if actions.any(func(action: Dictionary) -> bool: return action.has("spawn")):
		for actor: String in poses:
			if _cast.probes.has(actor):
				_cast.probes[actor].place(poses[actor])
			if _held.has(actor):
				_held[actor] = poses[actor]


func frame() -> Dictionary:
	# A child of the player, or physics, may have moved it.
	for actor in _held:
		if _cast.probes.has(actor):
			_cast.probes[actor].place(_held[actor])
	var line := _cast.frame()
	line.walls = _walls.moved() if _walls else {}
	for actor: String in line.actors:
		var state: Variant = line.actors[actor].get("state") if line.actors[actor] else null
		if state and not state in _greeting.states:
			_undeclared(actor, "state", state)
	for event: Dictionary in line.events:
		if not event.name in _greeting.events:
			_undeclared(event.actor, "event", event.name)
	return line


func clear() -> void:
	for spare: Node in _spares.values():
		spare.free()
	_spares.clear()


## Does all that must be done before any node of the scene is ready.
func _prepare(scene: Node) -> void:
	_find_level(scene)
	StakeoutShipped.prepare(scene, _hello)
	var markers := StakeoutCast.markers_in(scene)
	_flat = not (markers[0].body() if markers else scene) is Node3D
	var taken := {}
	for marker in markers:
		taken[StakeoutNames.unique(StakeoutCast.name_for(marker), taken)] = true
	if _level and _level.build_walls:
		_walls = StakeoutWalls.new()
		_walls.build(_hello.walls, _level, _flat)
	elif _hello.walls.values().any(_is_door):
		_walls = StakeoutWalls.new()
		_walls.find(scene)
	for actor: String in _hello.actors:
		if not taken.has(actor):
			_make(actor)


static func _is_door(wall: Dictionary) -> bool:
	return StakeoutWalls.DOOR in wall.get("tags", [])


func _find_level(top: Node) -> void:
	for node in top.find_children("*", "", true, false):
		if node is StakeoutLevel:
			_level = node
			_level.settings = _settings
			return


## Adds a new body for the actor, if there is anything to make one from.
func _make(actor: String) -> Node:
	var type := str(_roles[actor].get("type"))
	var body: Node
	var home: Node
	if _spares.has(actor) and is_instance_valid(_homes[actor]):
		body = _spares[actor]
		home = _homes[actor]
		_spares.erase(actor)
	elif is_instance_valid(_level) and _level.scenes.has(type):
		body = _level.scenes[type].instantiate()
		home = _level.get_parent()
	else:
		return null
	var markers := StakeoutCast.markers_in(body)
	if markers.is_empty():
		_complain("the scene for the type `%s` has no StakeoutActor" % type)
		body.free()
		return null
	markers[0].actor_name = actor
	home.add_child(body, true)
	return body


# A body's _ready may note where it stands, so it is placed before that as well as after.
func _on_joined(actor: String) -> void:
	# The game may have loaded its scene again.
	if _held.has(actor):
		_cast.probes[actor].appear(_held[actor])
	if not (_is_casting and _roles.has(actor)):
		return
	var body := _cast.body_of(actor)
	if not _spares.has(actor) and body.get_parent() != _tree.root:
		_spares[actor] = body.duplicate()
		_homes[actor] = body.get_parent()
	_cast.probes[actor].appear(_roles[actor])


func _start(actor: String) -> void:
	var probe := _cast.probes[actor]
	var role: Dictionary = _roles[actor]
	StakeoutShipped.cast(probe.body, actor, role)
	probe.appear(role)
	if probe.marker.is_player:
		_held[actor] = role
	if role.get("patrol"):
		probe.set_patrol(role.patrol)
	_set_facts(actor, role.get("facts", {}), false)


func _follow(poses: Dictionary) -> void:
	for actor in _cast.probes:
		var probe := _cast.probes[actor]
		if _held.has(actor):
			var pose: Dictionary = poses.get(actor, _held[actor])
			probe.hold(pose, _held[actor], _hello.rate)
			_held[actor] = pose
		elif poses.has(actor):
			probe.place(poses[actor])


func _act(verb: String, details: Variant) -> void:
	StakeoutShipped.act(verb, details, _cast.body_of, _flat)
	match verb:
		"open", "close":
			_set_wall(details, verb == "open")
		"spawn":
			_spawn(details)
		"despawn":
			_despawn(details)
		"enable", "disable":
			if _cast.probes.has(details):
				var mode := Node.PROCESS_MODE_INHERIT
				_cast.body_of(details).process_mode = (
					mode if verb == "enable" else Node.PROCESS_MODE_DISABLED
				)
		"set", "add":
			if details.get("facts"):
				_set_facts(details.actor, details.facts, verb == "add")
			elif details.has("terrain") and _tree.has_group(StakeoutShipped.WORLDS):
				_is_heard(verb, &"acted")
		"noise":
			_make_noise(details)
		"send":
			if _is_heard(verb, &"sent"):
				_level.sent.emit(details.name, StakeoutUnits.with_ints(details.get("with", {})))


func _make_noise(noise: Dictionary) -> void:
	var point: Variant = StakeoutUnits.to_point(noise.position, _flat)
	var radius := StakeoutUnits.to_length(noise.radius, _flat)
	var world := _tree.get_first_node_in_group(StakeoutShipped.WORLDS)
	if world and not _listens(&"noise_made"):
		var category: String = noise.get("category", "noise")
		world.make_noise_by(_cast.body_of(noise.get("by", "")), point, radius, category)
	elif _is_heard("noise", &"noise_made"):
		_level.noise_made.emit(point, radius)


## An action that reached nothing would let every `never` about it pass.
func _is_heard(verb: String, by: StringName) -> bool:
	if _listens(by) or _listens(&"acted"):
		return true
	_complain("the script has a `%s`, so connect the signal `%s` of a StakeoutLevel" % [verb, by])
	return false


func _listens(to: StringName) -> bool:
	if not is_instance_valid(_level):
		_level = null
		_find_level(_tree.root)
	return _level and _level.has_connections(to)


func _set_facts(actor: String, facts: Dictionary, adds: bool) -> void:
	for fact: String in facts if _cast.probes.has(actor) else {}:
		_cast.probes[actor].set_fact(fact, facts[fact], adds, _cast.body_of)


func _set_wall(wall: String, open: bool) -> void:
	if _listens(&"wall_changed"):
		if _level.build_walls:
			_walls.set_open(wall, open)
		_level.wall_changed.emit(wall, open)
		return
	if not _walls:
		_walls = StakeoutWalls.new()
		_walls.find(_tree.current_scene)
	if not _walls.set_open(wall, open):
		var lack := "the scenario opens or closes `%s`, but no collider has that name. " % wall
		_complain(lack + "Export the walls again, or connect `wall_changed` of a StakeoutLevel")


func _spawn(actor: String) -> void:
	if _cast.probes.has(actor) or not _roles.has(actor):
		return
	_is_casting = true
	var body := _make(actor)
	_is_casting = false
	if not body:
		_lacks(actor)
		return
	_start(actor)
	if _held.has(actor):
		_cast.probes[actor].hold(_held[actor], _held[actor], _hello.rate)
	if _listens(&"spawned"):
		_level.spawned.emit(body)


func _despawn(actor: String) -> void:
	var body := _cast.body_of(actor)
	if body:
		if _listens(&"despawning"):
			_level.despawning.emit(body)
		_held.erase(actor)
		body.free()


func _lacks(actor: String) -> void:
	var has := StakeoutNames.listed(_cast.probes.keys())
	_complain(
		(
			"the scenario has the actor `%s`, but the scene's actors are %s. " % [actor, has]
			+ "Give it a StakeoutActor, or a `type` from the `scenes` of a StakeoutLevel"
		)
	)


func _undeclared(actor: String, kind: String, called: String) -> void:
	_complain(
		(
			"`%s` has the %s `%s`, which was not known at the start. " % [actor, kind, called]
			+ "List it under `%ss`. If the game spawns this actor, " % kind
			+ "add its scene to the `scenes` of a StakeoutLevel"
		)
	)


func _complain(about: String) -> void:
	if _problem.is_empty():
		_problem = about
