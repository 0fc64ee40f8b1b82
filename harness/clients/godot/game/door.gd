extends "block.gd"
## A wall that opens.

signal moved


func open() -> void:
	_set_open(true)


func close() -> void:
	_set_open(false)


func toggle() -> void:
	_set_open(visible)


func _set_open(is_open: bool) -> void:
	visible = not is_open
	$Shape.disabled = is_open
	moved.emit()
