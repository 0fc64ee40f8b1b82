//! Puts types and brains in an exported game. Godot takes YAML for plain text, and would leave it out.

use std::collections::BTreeMap;

use godot::classes::{
    DirAccess, EditorExportPlugin, EditorPlugin, FileAccess, IEditorExportPlugin, IEditorPlugin,
};
use godot::prelude::*;

use crate::files::{Sources, is_part};

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct StakeoutEditor {
    export: Option<Gd<StakeoutExport>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for StakeoutEditor {
    fn enter_tree(&mut self) {
        let export = self.export.insert(StakeoutExport::new_gd()).clone();
        self.base_mut().add_export_plugin(&export);
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
struct StakeoutExport {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for StakeoutExport {
    fn get_name(&self) -> GString {
        "Stakeout".into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, _: GString, _: u32) {
        let mut files = BTreeMap::new();
        gather(&"res://".into(), &mut files);
        for (path, bytes) in files {
            self.base_mut().add_file(&path, &bytes.into(), false);
        }
    }

    // Godot calls these only in a plugin that asks to customise, and the crate requires them of all.
    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

/// Takes each part in and under a folder, with all that its types name.
fn gather(folder: &GString, files: &mut BTreeMap<String, Vec<u8>>) {
    if FileAccess::file_exists(&folder.path_join(".gdignore")) {
        return;
    }
    for name in DirAccess::get_files_at(folder).as_slice() {
        let (path, mut sources) = (folder.path_join(name).to_string(), Sources::default());
        // One that only scenarios can read has an error here, and does no harm in the pack.
        if is_part(&path) {
            _ = sources.peek(&path);
        }
        files.extend(sources.opened.take().into_iter().filter_map(|(path, it)| Some((path, it?))));
    }
    for name in DirAccess::get_directories_at(folder).as_slice() {
        if !name.begins_with(".") {
            gather(&folder.path_join(name), files);
        }
    }
}
