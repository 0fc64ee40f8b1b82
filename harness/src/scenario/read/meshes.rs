//! The keys `mesh` and `navmesh`.

use std::collections::BTreeMap;
use std::sync::Arc;

use stakeout_ai::geometry::{Faces, Wall, WallId};
use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Fields, Node, Reader};
use stakeout_ai::{Name, Vec3};

use super::Sources;
use super::map::told;
use super::world::{Site, WORLD, add_place};
use crate::scenario::Thing;
use crate::scenario::level::mesh::{Model, Placing, Up};

keys! {
    pub(super) MESH("mesh", "a mesh") {
        path = TEXT, "The file, from the folder of this one.";
        scale: f32 = POSITIVE, or 1.0, "Metres to one of its units ({}).";
        up: Up = keywords(&[("y", Up::Y), ("z", Up::Z)]), or Up::Y, "Its axis that points up ({}).";
        offset: Vec3 = POINT, or Vec3::ZERO, "Where its origin is in the world ({}).";
    }
}

impl Shown for Up {}

/// Adds the files' places, and their meshes that have no names. It gives those that have.
pub(super) fn read(
    reader: &mut Reader<'_>,
    sources: &dyn Sources,
    world: &Fields,
    site: &mut Site<'_>,
) -> BTreeMap<Name, Faces> {
    let mut named = BTreeMap::new();
    for (key, is_navmesh) in [(WORLD.mesh, false), (WORLD.navmesh, true)] {
        let Some((node, model)) =
            world.get(key).and_then(|node| Some((node, file(reader, sources, node)?)))
        else {
            continue;
        };
        for (name, point) in &model.places {
            if !site.own_names.contains(name) && site.scenario.names.get(name).is_none() {
                add_place(reader, node, Name::new(name), *point, site.scenario);
            }
        }
        if is_navmesh {
            site.scenario.world.navmesh = reader.check(node, model.navmesh());
        }
        // With no other ground, a navmesh is also what sight and sound meet.
        if is_navmesh && (world.has(WORLD.mesh) || world.has(WORLD.floors)) {
            continue;
        }
        for ((name, faces), number) in model.meshes.iter().zip(1..) {
            let label = Name::new(name.as_deref().unwrap_or(&format!("#{number}")));
            match name.is_some() && !is_navmesh {
                true => _ = named.insert(label, faces.clone()),
                false => site.add_ground(label, key.name, Wall::of_faces(faces.clone())),
            }
        }
    }
    named
}

fn file(reader: &mut Reader<'_>, sources: &dyn Sources, node: &Node) -> Option<Arc<Model>> {
    let (errors, nothing) = (reader.errors(), Node::map(node, []));
    let fields = MESH.fields(reader, if node.is_map() { node } else { &nothing })?;
    let placing = Placing {
        scale: MESH.scale.read(reader, &fields),
        up: MESH.up.read(reader, &fields),
        offset: MESH.offset.read(reader, &fields),
    };
    let at = if node.is_map() { MESH.path.require(reader, &fields)? } else { node.clone() };
    let path = reader.path(&at).filter(|_| reader.errors() == errors)?;
    let model = sources
        .model(&path, placing)
        .map_err(|error| reader.unreadable::<()>(&at, &path, &error))
        .ok()?;
    model.map_err(|fault| _ = reader.error(&at, told(&path, &fault)).fix(fault.help)).ok()
}

/// Adds one that `walls` does not speak of. It is part of the ground, unless an action moves it.
pub(super) fn add(name: Name, faces: Faces, site: &mut Site<'_>) {
    let is_named = site.offer(name, Thing::Wall(WallId::new(site.walls.len() as u32)));
    let is_moved = is_named && site.moved.contains(name.as_str());
    site.add_ground(
        name,
        "mesh",
        if is_moved { Wall::of_movable_faces(faces) } else { Wall::of_faces(faces) },
    );
}
