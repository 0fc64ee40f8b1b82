extends RefCounted
## What a path such as [code]state[/code] or [code]Brain/Eyes:get_seen[/code] leads to.
## Each step between colons is a property, a method, a node or a dictionary's key.

## Why the path leads nowhere. It is empty if all is well.
var problem := ""

## What has the last step. It is null if a step on the way gave null.
var _holder: Variant
var _last: String


func _init(from: Node, path: String) -> void:
	var steps := path.replace("()", "").strip_edges().split(":", false)
	_holder = from
	for step in steps:
		if _last:
			_holder = read()
		_last = step


func read() -> Variant:
	var value: Variant = null
	if _holder is Dictionary:
		value = _holder.get(_last)
	elif typeof(_holder) == TYPE_OBJECT:
		value = _read_object(_holder)
	elif _holder != null:
		problem = "`%s` is asked of a %s" % [_last, type_string(typeof(_holder))]
	return null if typeof(value) == TYPE_OBJECT and not is_instance_valid(value) else value


func write(value: Variant) -> void:
	if _holder is Dictionary:
		_holder[_last] = value
		return
	var old: Variant = read()
	if problem:
		return
	if _holder == null or _holder.has_method(_last) or not _last in _holder:
		problem = "`%s` is not a property, so it can't be set" % _last
	elif old is Array and value is Array:
		# A typed array refuses an untyped one, and the old one may be shared between instances.
		var same_type: Array = old.duplicate()
		same_type.assign(value)
		_holder.set(_last, same_type)
	elif old == null or value == null or _alike(old, value):
		_holder.set(_last, value)
	else:
		problem = "`%s` is a %s, so it can't be %s" % [_last, type_string(typeof(old)), value]


## The enum that it is declared as, or else one of its script's with "state" in its name.
func enum_values() -> Dictionary:
	if not _holder is Object:
		return {}
	var declared := ""
	for property: Dictionary in _holder.get_property_list():
		if property.name == _last:
			declared = property["class_name"]
	for method: Dictionary in _holder.get_method_list():
		if method.name == _last:
			declared = method["return"]["class_name"]
	var script: Script = _holder.get_script()
	for global in ProjectSettings.get_global_class_list():
		if global["class"] == declared.get_basename():
			script = load(global.path)
	if declared.get_basename().ends_with(".gd"):
		script = load(declared.get_basename())
	while script:
		var constants := script.get_script_constant_map()
		for key: String in constants:
			var fits := key == declared.get_extension() if declared else key.containsn("state")
			if fits and constants[key] is Dictionary:
				return constants[key]
		script = script.get_base_script()
	return {}


func _read_object(object: Object) -> Variant:
	if object.has_method(_last):
		return object.call(_last)
	if _last in object:
		return object.get(_last)
	if object is Node and object.has_node(_last):
		return object.get_node(_last)
	var called: String = object.name if object is Node else object.get_class()
	problem = "%s has no property, method or child `%s`" % [called, _last]
	var closest := ""
	for member in object.get_property_list() + object.get_method_list():
		if _last.similarity(member.name) > maxf(0.49, _last.similarity(closest)):
			closest = member.name
	if closest:
		problem += " (did you mean `%s`?)" % closest
	return null


static func _alike(old: Variant, value: Variant) -> bool:
	if old is int or old is float:
		return value is int or value is float
	if old is StringName:
		return value is String
	if old is PackedVector2Array or old is PackedVector3Array:
		return value is Array
	return typeof(old) == typeof(value)
