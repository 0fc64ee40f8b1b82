class_name StakeoutActor
extends Node
## Marks its parent, a 2D or 3D node, as an actor that scenarios can place and ask about.
##
## A path starts at the parent, and names a property or a method: [code]state[/code],
## [code]Brain:state[/code] or [code]Brain/Eyes:get_seen[/code]. An empty one is not reported.

## Emitted by [method report].
signal reported(event: String)

const RECORDER := "res://addons/stakeout/recorder.gd"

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
	# The recorder preloads this script, so this one can't preload it.
	load(RECORDER).start_if_asked(get_tree())


## Reports one of [member events]. It does nothing unless the game is being tested or recorded.
func report(event: String) -> void:
	reported.emit(event)
