extends RefCounted
## The actors that are in the tree, and what has changed about them since the last frame.

## An actor has entered the tree, and is not yet ready.
signal joined(actor: String)

const StakeoutActor := preload("actor.gd")
const StakeoutNames := preload("names.gd")
const StakeoutProbe := preload("probe.gd")
const StakeoutShipped := preload("shipped.gd")

var probes: Dictionary[String, StakeoutProbe] = {}
## The names that were declared, as sets.
var states := {}
var events := {}

var _names: Dictionary[Node, String] = {}
var _undeclared: Array[StakeoutProbe] = []
var _told: Dictionary[String, Dictionary] = {}
var _happened: Array[Dictionary] = []
var _has_had_player := false


func _init(tree: SceneTree) -> void:
	tree.node_added.connect(_on_node_added)
	tree.node_removed.connect(_on_node_removed)
	if tree.root.is_inside_tree():
		for marker in markers_in(tree.root):
			_on_node_added(marker)


static func markers_in(top: Node) -> Array[StakeoutActor]:
	for agent in top.find_children("*", StakeoutActor.AGENT, true, false):
		StakeoutShipped.mark(agent)
	var markers: Array[StakeoutActor] = []
	for node in top.find_children("*", "", true, false):
		if node is StakeoutActor:
			markers.append(node)
	return markers


static func name_for(marker: StakeoutActor) -> String:
	if marker.actor_name:
		return marker.actor_name
	return StakeoutNames.of_node(marker.body(), "actor")


func body_of(actor: String) -> Node:
	return probes[actor].body if probes.has(actor) else null


## The first mistake in any actor's settings, or an empty string.
func problem() -> String:
	for probe: StakeoutProbe in probes.values():
		if probe.problem:
			return probe.problem
	return ""


func declare(probe: StakeoutProbe) -> void:
	for state: String in probe.states():
		states[state] = true
	for event in probe.marker.events:
		events[event] = true


## The game's first line, which names the states and events of every actor so far.
func greeting() -> Dictionary:
	_declare_newcomers()
	return {"stakeout": 1, "states": states.keys(), "events": events.keys()}


## The [code]actors[/code] and [code]events[/code] of a line. What has not changed is left out.
func frame() -> Dictionary:
	_declare_newcomers()
	var actors := {}
	for actor: String in _told.keys():
		if not probes.has(actor):
			actors[actor] = null
			_told.erase(actor)
	for actor in probes:
		var now := probes[actor].read(_names_of.bind(actor))
		var before: Dictionary = _told.get(actor, {})
		var changed := {}
		for field: String in now:
			if not before.has(field) or before[field] != now[field]:
				changed[field] = now[field]
		if changed:
			actors[actor] = changed
		_told[actor] = now
	# An actor that came and went between two lines was never there.
	var told := func(event: Dictionary) -> bool:
		return probes.has(event.actor) or actors.has(event.actor)
	var line := {"actors": actors, "events": _happened.filter(told)}
	_happened.clear()
	return line


func _declare_newcomers() -> void:
	for probe in _undeclared:
		if is_instance_valid(probe.marker):
			declare(probe)
	_undeclared.clear()


## The actors but [param asker] that a value stands for, or null if it is of the wrong type.
func _names_of(value: Variant, asker: String) -> Variant:
	var names := []
	if value is bool:
		for actor in probes:
			if value and probes[actor].marker.is_player:
				names.append(actor)
		if value and not _has_had_player:
			probes[asker].complain("a bool stands for the player, but nobody has `is_player`")
		return names
	for item: Variant in value if value is Array or value is PackedStringArray else [value]:
		var actor := ""
		if item is String or item is StringName:
			actor = item
		elif is_instance_valid(item) and item is Node:
			actor = _name_of(item)
		elif item != null and typeof(item) != TYPE_OBJECT:
			return null
		if probes.has(actor) and actor != asker and not actor in names:
			names.append(actor)
	return names


## A part of an actor, such as its hitbox, stands for that actor.
func _name_of(node: Node) -> String:
	while node and not _names.has(node):
		node = node.get_parent()
	return _names[node] if node else ""


func _on_node_added(node: Node) -> void:
	if node.is_class(StakeoutActor.AGENT):
		StakeoutShipped.mark(node)
	if not node is StakeoutActor:
		return
	var probe := StakeoutProbe.new(node)
	var actor := StakeoutNames.unique(name_for(node), probes)
	if _names.has(probe.body):
		probes[_names[probe.body]].complain("there are two under one parent")
		return
	probes[actor] = probe
	_names[probe.body] = actor
	_undeclared.append(probe)
	_has_had_player = _has_had_player or probe.marker.is_player
	_listen(probe.marker)
	joined.emit(actor)


func _listen(marker: StakeoutActor) -> void:
	# An actor that is moved to another parent enters the tree again.
	if marker.reported.is_connected(_on_reported.bind(marker)):
		return
	marker.reported.connect(_on_reported.bind(marker))
	for declared in marker.body().get_signal_list():
		if declared.name in marker.events:
			var report := marker.report.bind(declared.name)
			var count: int = declared.args.size()
			marker.body().connect(declared.name, report.unbind(count) if count else report)


func _on_node_removed(node: Node) -> void:
	if node is StakeoutActor and _names.has(node.body()):
		probes.erase(_names[node.body()])
		_names.erase(node.body())


func _on_reported(event: String, marker: StakeoutActor) -> void:
	var actor: String = _names.get(marker.body(), "")
	if actor and not event in marker.events:
		probes[actor].complain("it reported `%s`, which is not among its `events`" % event)
	elif actor:
		_happened.append({"actor": actor, "name": event})
