//! Wavefront OBJ. Its materials are never opened.

use tobj::{LoadError, LoadOptions};

use super::{Fault, Parts, Result, as_name, triangulated};

pub(super) fn read(text: &str) -> Result<Parts> {
    let models = load(text).map_err(|error| {
        let fault =
            Fault::new(format!("this line is not valid OBJ: {}", error.to_string().to_lowercase()));
        // The crate gives no line, so this finds the shortest part of the file that it refuses.
        let ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        fault.at(ends.partition_point(|&end| load(&text[..end]).is_ok()) + 1, 1)
    })?;
    let mut parts = Parts::default();
    for tobj::Model { name, mesh } in models {
        let name = as_name(&name).filter(|name| name != "unnamed_object");
        // An object comes in a piece for each of its materials.
        if parts.meshes.last().is_none_or(|(last, _)| *last != name) {
            parts.meshes.push((name, Vec::new()));
        }
        let mut corners = mesh
            .indices
            .iter()
            .map(|&it| mesh.positions.as_chunks::<3>().0[it as usize].map(f64::from));
        let sizes = Some(mesh.face_arities).filter(|it| !it.is_empty()).unwrap_or(vec![
            3;
            mesh.indices
                .len()
                / 3
        ]);
        for size in sizes.into_iter().map(|size| size as usize) {
            parts.count(size.saturating_sub(2))?;
            let face: Vec<_> = corners.by_ref().take(size).collect();
            parts
                .meshes
                .last_mut()
                .into_iter()
                .for_each(|(_, all)| all.extend(triangulated(&face)));
        }
    }
    Ok(parts)
}

fn load(text: &str) -> std::result::Result<Vec<tobj::Model>, LoadError> {
    let options = LoadOptions { ignore_points: true, ignore_lines: true, ..LoadOptions::default() };
    let no_materials = |_: &std::path::Path| Err(LoadError::OpenFileFailed);
    Ok(tobj::load_obj_buf(&mut text.as_bytes(), &options, no_materials)?.0)
}
