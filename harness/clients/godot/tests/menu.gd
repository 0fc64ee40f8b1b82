@tool
extends EditorPlugin
## Uses the exporter in the editor as a person would: by the menu, and then the file dialog.


func _enter_tree() -> void:
	_export.call_deferred()


func _export() -> void:
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await get_tree().create_timer(0.5).timeout
	EditorInterface.open_scene_from_path("res://game/vault.tscn")
	var base := EditorInterface.get_base_control()
	for menu: PopupMenu in base.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index) == "Export Walls for Stakeout...":
				menu.index_pressed.emit(index)
	var dialog: EditorFileDialog = base.get_node("StakeoutExport")
	if dialog.visible:
		dialog.get_ok_button().pressed.emit()
	get_tree().quit()
