extends Node3D
## A 3D level with no walls of its own, which the scenario supplies.

const SENTRY := preload("sentry.tscn")


func _ready() -> void:
	$Floor.bake_navigation_mesh(false)
	# `with: {marker: {…}}` changes the settings of the sentry's StakeoutActor.
	var changes: Dictionary = $Floor/StakeoutLevel.settings.get("marker", {})
	for setting: String in changes:
		$Sentry/StakeoutActor.set(setting, changes[setting])


func _on_sent(message: String, with: Dictionary) -> void:
	match message:
		"alarm":
			$Sentry.memory.zone = ["gate", "well"][with.zone]
			$Sentry/StakeoutActor.report("shout")
		"reinforce":
			var sentry := SENTRY.instantiate()
			sentry.position = Vector3(-5, 0.9, -5)
			add_child(sentry)
		"unlock":
			$Floor/gate.get_child(0).disabled = true
		"slow":
			Engine.time_scale = 0.5
		"mood":
			$Sentry.mood = with.mood
		"break":
			$Sentry.call("no_such_method")
