//! The scene's navigation meshes, links and doors, as the runtime's level.

use godot::classes::{
    GridMap, NavigationLink2D, NavigationLink3D, NavigationMesh,
    NavigationMeshSourceGeometryData2D, NavigationPolygon, NavigationRegion2D, NavigationRegion3D,
    NavigationServer2D, NavigationServer3D, TileMapLayer,
};
use godot::prelude::*;
use stakeout_ai::geometry::{Faces, Gate, Shape, Wall, WallId, Walls};
use stakeout_ai::navigation::{Level, Link, MeshNavigator, NavMesh};
use stakeout_ai::{Name, Runtime, Time, Vec3};

use crate::Result;
use crate::space::Space;

/// The group of the bodies that open and close. The addon for tests knows it too.
const DOOR: &str = "door";

/// The scene as it was when routes were last prepared.
#[derive(Default)]
pub(crate) struct Scenery {
    triangles: Vec<[Vec3; 3]>,
    links: Vec<Link>,
    doors: Vec<Door>,
    /// Metres that routes keep from the edge of a tile map's ground.
    pub(crate) tile_clearance: f32,
    /// Whether the game has been told that there is no ground.
    has_complained: bool,
    /// The number of the navigation map's last change, and how many doors there were.
    seen: Option<(u32, usize)>,
}

struct Door {
    body: Gd<Node>,
    /// As it stood when it was first seen.
    wall: Wall,
    /// What the game has said of it, which outranks its shapes.
    told: Option<bool>,
}

impl Scenery {
    /// Follows the changes to the scene under the world's parent.
    pub(crate) fn follow(
        &mut self,
        world: &Gd<Node>,
        space: Space,
        runtime: &mut Runtime,
    ) -> Result {
        let now =
            (map_number(world, space), world.get_tree().get_node_count_in_group(DOOR) as usize);
        if self.seen.replace(now).is_none_or(|seen| seen.0 != now.0 || seen.1 < now.1) {
            self.survey(&world.get_parent().unwrap_or(world.clone()), space, runtime)?;
        }
        for (door, wall) in self.doors.iter().zip((0..).map(WallId::new)) {
            let open = door.told.unwrap_or_else(|| !blocks(&door.body));
            if open != runtime.is_wall_open(wall) {
                runtime.set_wall_open(wall, open)?;
            }
        }
        Ok(())
    }

    pub(crate) fn set_door_open(&mut self, body: &Gd<Node>, open: bool) -> Result {
        let door = self
            .doors
            .iter_mut()
            .find(|door| door.body.instance_id_unchecked() == body.instance_id());
        door.ok_or(format!("{} is not in the group `{DOOR}`", body.get_name()))?.told = Some(open);
        Ok(())
    }

    /// An error the first time that a route is wanted where there is no ground.
    pub(crate) fn lack_ground(&mut self) -> Result {
        match std::mem::replace(&mut self.has_complained, true) {
            true => Ok(()),
            false => Err(
                "an agent needs a route, but no navigation mesh has been baked under its parent"
                    .into(),
            ),
        }
    }

    pub(crate) fn door(&self, wall: WallId) -> Option<Gd<Node>> {
        Some(self.doors.get(wall.index()?)?.body.clone()).filter(Gd::is_instance_valid)
    }

    fn survey(&mut self, top: &Gd<Node>, space: Space, runtime: &mut Runtime) -> Result {
        let mut found =
            Survey { space, triangles: Vec::new(), links: Vec::new(), tiles: Vec::new() };
        let mut new_doors = Vec::new();
        for node in top.find_children_ex("*").owned(false).done().iter_shared() {
            found.visit(node.clone()).map_err(|cause| format!("{}: {cause}", node.get_path()))?;
            let is_known = || {
                self.doors
                    .iter()
                    .any(|door| door.body.instance_id_unchecked() == node.instance_id())
            };
            if node.is_in_group(DOOR) && !is_known() {
                let wall = door(top, &node, space)
                    .map_err(|cause| format!("{}: {cause}", node.get_path()))?;
                new_doors.extend(wall.map(|wall| Door { body: node, wall, told: None }));
            }
        }
        found.bake_tiles(self.tile_clearance);
        if new_doors.is_empty()
            && (&found.triangles, &found.links) == (&self.triangles, &self.links)
        {
            return Ok(());
        }
        // Between one mesh and the next, routes stay as they were.
        if found.triangles.is_empty() && !self.triangles.is_empty() {
            return Ok(());
        }
        self.doors.retain(|door| door.body.is_instance_valid());
        self.doors.extend(new_doors);
        (self.triangles, self.links) = (found.triangles, found.links);
        if self.triangles.is_empty() {
            return Ok(());
        }
        let faces = Faces::new(self.triangles.iter().copied())?;
        let mut level =
            Level::of_faces(&Walls::new(self.doors.iter().map(|door| door.wall.clone()))?);
        (level.floor, level.links) = (faces.bounds(), self.links.clone());
        runtime.set_navigator(Box::new(MeshNavigator::new(level, NavMesh::new(&faces)?)?));
        Ok(())
    }
}

fn map_number(world: &Gd<Node>, space: Space) -> u32 {
    let number = world.get_viewport().and_then(|viewport| match space.is_flat() {
        true => Some(
            NavigationServer2D::singleton()
                .map_get_iteration_id(viewport.find_world_2d()?.get_navigation_map()),
        ),
        false => Some(
            NavigationServer3D::singleton()
                .map_get_iteration_id(viewport.find_world_3d()?.get_navigation_map()),
        ),
    });
    number.unwrap_or(0)
}

/// Whether a body is there, is on some layer and has a shape that is on.
fn blocks(body: &Gd<Node>) -> bool {
    let is_on = |shape: Gd<Node>| {
        shape.get_class().begins_with("Collision") && !shape.get("disabled").booleanize()
    };
    body.is_instance_valid()
        && body.is_inside_tree()
        && body.get("collision_layer").booleanize()
        && body.get_children().iter_shared().any(is_on)
}

/// A node of the group that has no shape, such as a door's sprite, is no wall.
fn door(top: &Gd<Node>, body: &Gd<Node>, space: Space) -> Result<Option<Wall>> {
    let corners = space.corners(body);
    let Some(shape) = Shape::hull(corners.iter().copied())
        .ok()
        .filter(|_| body.has_method("get_collision_layer"))
    else {
        return Ok(None);
    };
    let mut wall = Wall::new(shape).with_name(&top.get_path_to(body).to_string());
    if !space.is_flat() {
        let [low, high] =
            [f32::min, f32::max].map(|pick| corners.iter().map(|it| it.y).fold(corners[0].y, pick));
        wall = wall.with_base(low).with_height(high - low);
    }
    wall.door = body.has_meta("opens_for").then(|| gate(body, "opens_for")).transpose()?;
    Ok(Some(wall))
}

/// A door's or a link's settings, from its metadata.
fn gate(node: &Gd<Node>, needs: &str) -> Result<Gate> {
    let mut gate = Gate::default();
    if node.has_meta(needs) {
        let words = node.get_meta(needs).try_to_relaxed::<GString>();
        let words = words.map_err(|_| format!("its `{needs}` must be a string"))?.to_string();
        gate.needs = words.split([',', ' ']).filter(|it| !it.is_empty()).map(Name::new).collect();
    }
    if node.has_meta("takes") {
        let seconds =
            node.get_meta("takes").try_to_relaxed().map_err(|_| "its `takes` must be a number")?;
        gate.takes = Some(Time::from_secs_f64(seconds)?);
    }
    Ok(gate)
}

struct Survey {
    space: Space,
    triangles: Vec<[Vec3; 3]>,
    links: Vec<Link>,
    /// The polygons of tiles, which reach right up to walls.
    tiles: Vec<PackedVector2Array>,
}

impl Survey {
    fn visit(&mut self, node: Gd<Node>) -> Result {
        let space = self.space;
        // A script's own getters must not run now, so only Godot's are asked.
        let has_switch = [
            "NavigationRegion2D",
            "NavigationRegion3D",
            "NavigationLink2D",
            "NavigationLink3D",
            "TileMapLayer",
        ];
        let is_off =
            has_switch.iter().any(|it| node.is_class(*it)) && !node.get("enabled").booleanize();
        if is_off || node.is_class("Node2D") != space.is_flat() {
            return Ok(());
        }
        match_class! { node,
            it @ NavigationRegion2D => self.flat(it.get_navigation_polygon(), it.get_global_transform()),
            it @ NavigationRegion3D => self.solid(it.get_navigation_mesh(), it.get_global_transform()),
            it @ NavigationLink2D => {
                let ends = [it.get_global_start_position(), it.get_global_end_position()];
                self.link(it.upcast(), ends.map(|end| space.read_2d(end)))?;
            },
            it @ NavigationLink3D => {
                let ends = [it.get_global_start_position(), it.get_global_end_position()];
                self.link(it.upcast(), ends.map(|end| space.read_3d(end)))?;
            },
            it @ TileMapLayer => self.tiles(&it),
            it @ GridMap => self.cells(&it),
            _ => {},
        }
        Ok(())
    }

    fn link(&mut self, node: Gd<Node>, [from, to]: [Vec3; 2]) -> Result {
        let link = Link::new(&node.get_name().to_string(), from, to);
        let one_way = !node.get("bidirectional").booleanize();
        self.links.push(link.with_one_way(one_way).with_gate(gate(&node, "needs")?));
        Ok(())
    }

    fn tiles(&mut self, layer: &TileMapLayer) {
        let has_ground =
            layer.get_tile_set().is_some_and(|it| it.get_navigation_layers_count() > 0);
        for cell in layer
            .get_used_cells()
            .iter_shared()
            .filter(|_| has_ground && layer.is_navigation_enabled())
        {
            let polygon = layer.get_cell_tile_data(cell).and_then(|tile| {
                (tile.get_navigation_polygon_ex(0))
                    .flip_h(layer.is_cell_flipped_h(cell))
                    .flip_v(layer.is_cell_flipped_v(cell))
                    .transpose(layer.is_cell_transposed(cell))
                    .done()
            });
            let Some(mesh) = polygon else { continue };
            let frame = layer.get_global_transform().translated_local(layer.map_to_local(cell));
            let points = mesh.get_vertices();
            for corners in (0..mesh.get_polygon_count()).map(|index| mesh.get_polygon(index)) {
                let outline = corners.as_slice().iter().filter_map(|&it| points.get(it as usize));
                self.tiles.push(outline.map(|point| frame * point).collect());
            }
        }
    }

    /// Joins the tiles, and draws their edge back so that a body does not catch on corners.
    fn bake_tiles(&mut self, clearance: f32) {
        if self.tiles.is_empty() {
            return;
        }
        let (mut source, mut mesh) =
            (NavigationMeshSourceGeometryData2D::new_gd(), NavigationPolygon::new_gd());
        self.tiles.iter().for_each(|outline| source.add_traversable_outline(outline));
        mesh.set_agent_radius(clearance * self.space.scale());
        NavigationServer2D::singleton().bake_from_source_geometry_data(&mesh, &source);
        self.flat(Some(mesh), Transform2D::IDENTITY);
    }

    fn cells(&mut self, map: &GridMap) {
        let Some(items) = map.get_mesh_library().filter(|_| map.is_baking_navigation()) else {
            return;
        };
        for cell in map.get_used_cells().iter_shared() {
            let item = map.get_cell_item(cell);
            let own = Transform3D::new(map.get_cell_item_basis(cell), map.map_to_local(cell));
            let frame =
                map.get_global_transform() * own * items.get_item_navigation_mesh_transform(item);
            self.solid(items.get_item_navigation_mesh(item), frame);
        }
    }

    fn flat(&mut self, mesh: Option<Gd<NavigationPolygon>>, frame: Transform2D) {
        let (Some(mesh), space) = (mesh, self.space) else { return };
        let points = Vec::from_iter(
            mesh.get_vertices().as_slice().iter().map(|&it| space.read_2d(frame * it)),
        );
        (0..mesh.get_polygon_count()).for_each(|index| self.fan(&points, &mesh.get_polygon(index)));
    }

    fn solid(&mut self, mesh: Option<Gd<NavigationMesh>>, frame: Transform3D) {
        let (Some(mesh), space) = (mesh, self.space) else { return };
        let points = Vec::from_iter(
            mesh.get_vertices().as_slice().iter().map(|&it| space.read_3d(frame * it)),
        );
        (0..mesh.get_polygon_count()).for_each(|index| self.fan(&points, &mesh.get_polygon(index)));
    }

    /// Godot's polygons are convex.
    fn fan(&mut self, points: &[Vec3], polygon: &PackedInt32Array) {
        let corners = Vec::from_iter(
            polygon.as_slice().iter().filter_map(|&it| points.get(it as usize).copied()),
        );
        self.triangles
            .extend(corners.windows(2).skip(1).map(|edge| [corners[0], edge[0], edge[1]]));
    }
}
