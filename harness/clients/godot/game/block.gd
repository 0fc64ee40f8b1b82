extends StaticBody2D
## Draws its own shapes, so the game needs no images.

@export var colour := Color.SLATE_GRAY


func _draw() -> void:
	for shape: CollisionShape2D in get_children():
		draw_rect(shape.transform * shape.shape.get_rect(), colour)
