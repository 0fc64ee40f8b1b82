@tool
extends EditorPlugin
## Prints what the inspector offers for an agent's type.


func _ready() -> void:
	var agent := StakeoutAgent.new()
	agent.types_file = "res://ai/cellar.part.yaml"
	for property in agent.get_property_list():
		if property.name == "actor_type" and property.hint == PROPERTY_HINT_ENUM_SUGGESTION:
			print("types: ", property.hint_string)
	agent.free()
