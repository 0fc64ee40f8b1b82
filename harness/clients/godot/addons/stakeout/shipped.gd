extends RefCounted
## Lets scenarios drive a game that ships Stakeout's runtime. The extension may not be there, so its
## classes are known only by name.

const StakeoutActor := preload("actor.gd")
const StakeoutUnits := preload("units.gd")

const WORLDS := &"stakeout_worlds"
## For each setting of a marker, the method of an agent that answers it.
const ANSWERS: Dictionary[String, String] = {
	"state": "get_state",
	"tasks": "get_tasks",
	"goal": "get_goal",
	"sees": "get_seen",
	"knows": "get_known",
	"target": "get_target",
}
## Why a route may fail. Each is reported as an event, so that a trace shows it.
const FAILURES: PackedStringArray = [
	"goal_blocked",
	"no_navigator",
	"no_room",
	"no_route",
	"stalled",
	"start_blocked",
	"too_far",
	"too_long"
]
const SETTINGS: PackedStringArray = ["team", "groups", "priority", "speed", "eye"]


static func agent_of(body: Node) -> Node:
	for child in body.get_children() if body else []:
		if child.is_class(StakeoutActor.AGENT):
			return child
	return null


## Fills in what the marker of an agent's body leaves empty. A body with none is given one.
static func mark(agent: Node) -> void:
	var near := agent.get_parent().get_children() + agent.get_children()
	var found := near.filter(func(node: Node) -> bool: return node is StakeoutActor)
	var marker: StakeoutActor = found[0] if found else StakeoutActor.new()
	var path := "%s:" % agent.name
	if marker.get_parent() != agent.get_parent():
		marker.is_player = not agent.has_brain()
	if marker.actor_name.is_empty():
		marker.actor_name = agent.actor_name
	if marker.facing.is_empty() and not agent.turns_parent:
		marker.facing = path + "facing"
	for setting in ANSWERS:
		if marker.get(setting).is_empty():
			marker.set(setting, path + ANSWERS[setting])
	if marker.state == path + ANSWERS.state:
		marker.states = agent.get_states()
	marker.patrol = path + "patrol"
	marker.facts = marker.facts.duplicate()
	for fact: String in agent.get_fact_names():
		marker.facts.get_or_add(fact, path + "facts/" + fact)
	if not agent.route_failed.is_connected(marker.report):
		marker.events = marker.events + FAILURES
		agent.route_failed.connect(marker.report)
	if not found:
		agent.add_child(marker)


## Gives the worlds of a scene that is not yet ready the scenario's rate and seed.
static func prepare(scene: Node, hello: Dictionary) -> void:
	for world in scene.find_children("*", "StakeoutWorld", true, false):
		world.rate = int(hello.rate)
		world.seed = int(fmod(hello.seed, 2.0 ** 63))


## Gives a body's agent, if it has one, the name, the type and the team that the scenario does.
static func cast(body: Node, actor: String, role: Dictionary) -> void:
	var agent := agent_of(body)
	if not agent:
		return
	agent.actor_name = actor
	if role.has("engine"):
		agent.set_meta("stakeout_likeness", role.engine.likeness)
		agent.change("team", role.engine.team)
		agent.change("groups", role.engine.groups)
		if role.type and agent.types_file:
			agent.actor_type = role.type
	mark(agent)


## Does the part of an action that only the runtime can. [param body_of] gives the node of a name.
static func act(verb: String, details: Variant, body_of: Callable, flat: bool) -> void:
	if not details is Dictionary:
		return
	var agent := agent_of(body_of.call(str(details.get("actor", details.get("to")))))
	match verb if agent else "":
		"teleport":
			agent.teleported()
		"forget":
			agent.forget(body_of.call(details.about))
		"stimulus":
			var at: Variant = StakeoutUnits.to_point(details.position, flat)
			agent.stimulate(details.sense, body_of.call(details.by), at)
		"set":
			for setting in SETTINGS:
				if details.get(setting) != null:
					agent.change(setting, details[setting])
