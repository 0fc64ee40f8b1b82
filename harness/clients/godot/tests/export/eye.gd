extends RayCast2D


func sees() -> bool:
	target_position = to_local($"../Walker".global_position)
	force_raycast_update()
	return not is_colliding()
