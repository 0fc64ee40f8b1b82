@tool
extends EditorPlugin
## Adds the exporter to Project > Tools, and the addon's settings to Project Settings.

const StakeoutPart := preload("part.gd")
const StakeoutUnits := preload("units.gd")

const MENU_ITEM := "Export Walls for Stakeout..."
const SETTINGS := {
	StakeoutUnits.SETTING: StakeoutUnits.DEFAULT_PIXELS,
	"stakeout/reset": false,
	"stakeout/log_folder": "",
}

var _dialog: EditorFileDialog


func _enter_tree() -> void:
	for setting: String in SETTINGS:
		if not ProjectSettings.has_setting(setting):
			ProjectSettings.set_setting(setting, SETTINGS[setting])
		ProjectSettings.set_initial_value(setting, SETTINGS[setting])
		ProjectSettings.set_as_basic(setting, true)
	_dialog = EditorFileDialog.new()
	_dialog.name = "StakeoutExport"
	_dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
	_dialog.access = EditorFileDialog.ACCESS_FILESYSTEM
	_dialog.add_filter("*.part.yaml", "Stakeout part")
	_dialog.file_selected.connect(_export)
	EditorInterface.get_base_control().add_child(_dialog)
	add_tool_menu_item(MENU_ITEM, _ask)


func _exit_tree() -> void:
	remove_tool_menu_item(MENU_ITEM)
	_dialog.queue_free()


func _ask() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if not scene:
		_complain("open the scene to export first")
		return
	var called := scene.scene_file_path.get_file().get_basename()
	_dialog.current_path = ProjectSettings.globalize_path("res://%s.part.yaml" % called)
	_dialog.popup_file_dialog()


func _export(path: String) -> void:
	var problem := StakeoutPart.export(EditorInterface.get_edited_scene_root(), path)
	if problem:
		_complain(problem)


func _complain(problem: String) -> void:
	push_error("stakeout: " + problem)
