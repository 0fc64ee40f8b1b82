class_name StakeoutActor
extends Node
## Marks its parent, a 2D or 3D node, as an actor that scenarios can place and ask about.
##
## A path starts at the parent, and names a property or a method: [code]state[/code],
## [code]Brain:state[/code] or [code]Brain/Eyes:get_seen[/code]. An empty one is not reported.

## Emitted by [method report].
signal reported(event: String)

## The class of the runtime's agents, under which a marker may stand too.
const AGENT := "StakeoutAgent"
const RECORDER := "res://addons/stakeout/recorder.gd"
const LOG_SETTING := "stakeout/log_folder"
const LOG_FLAG := "--stakeout-log="
## Set on the tree once it is settled whether this process records.
const LOG_DECIDED := &"stakeout_log_decided"

## What scenarios call it. If empty, the parent's name in snake_case.
@export var actor_name := ""
## The scenario's script plays this actor, so its own script's input and process callbacks are off.
@export var is_player := false
## Path to a direction, an angle or a node that turns. If empty, the parent turns.
@export var facing := ""
## Path to the array that takes the points of the scenario's [code]patrol[/code].
@export var patrol := ""
## Its groups in a playtest log.
@export var groups: PackedStringArray = []

@export_group("Decisions")
## Path to an enum, a string, or the current node of a state machine.
@export var state := ""
## All of its states. An enum or a state machine of nodes needs no list.
@export var states: PackedStringArray = []
## Path to the name of its task, or to an array of those that are running.
@export var tasks := ""
## Path to the point or the node that it is trying to reach, or to null.
@export var goal := ""
## Signals of the parent that count as events, and names that are given to [method report].
@export var events: PackedStringArray = []
## For the name of each fact, the path to its value. A scenario can set one that is a property.
@export var facts: Dictionary[String, String] = {}

@export_group("Perception")
## Path to a node, an array of nodes, or a bool that says whether it sees the player.
@export var sees := ""
## The same for those that it knows of.
@export var knows := ""
## Path to the node that it is after, or to null.
@export var target := ""


func _ready() -> void:
	if get_tree().has_meta(LOG_DECIDED):
		return
	get_tree().set_meta(LOG_DECIDED, true)
	var folder: String = ProjectSettings.get_setting(LOG_SETTING, "")
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with(LOG_FLAG):
			folder = argument.trim_prefix(LOG_FLAG)
	if folder:
		# Not preloaded, so that ordinary play loads none of the rest of the addon.
		get_tree().root.add_child.call_deferred(load(RECORDER).new(folder))


## The node that it marks.
func body() -> Node:
	return get_parent().get_parent() if get_parent().is_class(AGENT) else get_parent()


## Reports one of [member events]. It does nothing unless the game is being tested or recorded.
func report(event: String) -> void:
	reported.emit(event)
