//! Cones, routes and states, drawn over the game.

use godot::classes::base_material_3d::{BillboardMode, Flags, ShadingMode};
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::InternalMode;
use godot::classes::{
    ImmediateMesh, Label, Label3D, MeshInstance2D, MeshInstance3D, StandardMaterial3D,
};
use godot::prelude::*;
use stakeout_ai::perception::{Percepts, Sight};
use stakeout_ai::{ActorId, Vec3};

use crate::cast::Cast;
use crate::space::Space;

const CONE: Color = Color::from_rgb(1.0, 0.85, 0.2);
const ROUTE: Color = Color::from_rgb(0.3, 0.7, 1.0);
const SEEN: Color = Color::from_rgb(1.0, 0.25, 0.2);
const REMEMBERED: Color = Color::from_rgb(0.7, 0.7, 0.7);
/// Lines in the arc of a cone.
const ARC: u32 = 24;
/// Metres above an agent's eye, or in 2D north of it.
const LABEL: f32 = 0.8;

pub(crate) struct Drawing {
    root: Gd<Node>,
    lines: Gd<ImmediateMesh>,
    labels: Vec<Gd<Node>>,
}

type Line = (Vec3, Vec3, Color);

impl Drawing {
    pub(crate) fn new(world: &mut Gd<Node>, space: Space) -> Self {
        let lines = ImmediateMesh::new_gd();
        let mut root: Gd<Node> = if space.is_flat() {
            let mut root = MeshInstance2D::new_alloc();
            root.set_mesh(&lines);
            root.set_z_index(4000);
            root.upcast()
        } else {
            let (mut root, mut paint) = (MeshInstance3D::new_alloc(), StandardMaterial3D::new_gd());
            paint.set_shading_mode(ShadingMode::UNSHADED);
            paint.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
            paint.set_flag(Flags::DISABLE_DEPTH_TEST, true);
            root.set_mesh(&lines);
            root.set_material_override(&paint);
            root.upcast()
        };
        root.set_name("Drawing");
        world.add_child_ex(&root).internal(InternalMode::BACK).done();
        Self { root, lines, labels: Vec::new() }
    }

    pub(crate) fn erase(mut self) {
        self.root.queue_free();
    }

    pub(crate) fn show(&mut self, cast: &Cast) {
        let (mut lines, mut used) = (Vec::new(), 0);
        for &actor in cast.members.keys() {
            let Some(percepts) = cast.runtime.perception().of(actor) else { continue };
            outline(cast, actor, percepts, &mut lines);
            if let Some(words) = doing(cast, actor) {
                let up = if cast.space.is_flat() { Vec3::NORTH } else { Vec3::new(0.0, 1.0, 0.0) };
                let height = if cast.space.is_flat() { LABEL } else { percepts.eye() + LABEL };
                let label = self.label(used, cast.space);
                label.set("text", &words.to_variant());
                label.set("position", &cast.space.write(percepts.pose().position() + up * height));
                used += 1;
            }
        }
        self.labels.drain(used..).for_each(Gd::free);
        self.lines.clear_surfaces();
        if !lines.is_empty() {
            self.lines.surface_begin(PrimitiveType::LINES);
            for (from, to, colour) in lines {
                self.lines.surface_set_color(colour);
                [from, to]
                    .into_iter()
                    .for_each(|end| self.lines.surface_add_vertex(cast.space.write_3d(end)));
            }
            self.lines.surface_end();
        }
    }

    fn label(&mut self, place: usize, space: Space) -> &mut Gd<Node> {
        if place == self.labels.len() {
            self.labels.push(if space.is_flat() {
                Label::new_alloc().upcast()
            } else {
                let mut label = Label3D::new_alloc();
                label.set_billboard_mode(BillboardMode::ENABLED);
                label.set_pixel_size(0.015);
                label.upcast()
            });
            self.root.add_child(&self.labels[place]);
        }
        &mut self.labels[place]
    }
}

/// An agent's states and tasks, from the top down.
fn doing(cast: &Cast, actor: ActorId) -> Option<String> {
    let agent = cast.runtime.agent(actor).ok()?;
    let brain = agent.brain()?;
    let names =
        agent.active_parts().into_iter().filter_map(|part| brain.part(part)?.names().next());
    Some(
        Vec::from_iter(names.map(|name| name.as_str()).filter(|name| *name != "states"))
            .join(" > "),
    )
}

fn outline(cast: &Cast, actor: ActorId, percepts: Percepts<'_>, lines: &mut Vec<Line>) {
    let mut join =
        |points: &[Vec3], colour| lines.extend(points.windows(2).map(|it| (it[0], it[1], colour)));
    for status in percepts.sensors().filter(|_| percepts.is_enabled()) {
        let Some((sight, range)) = status.sensor.sense_as::<Sight>().zip(status.sensor.range)
        else {
            continue;
        };
        let degrees = |step| f64::from(sight.fov()) * (f64::from(step) / f64::from(ARC) - 0.5);
        let arc = (0..=ARC).map(|step| status.eye + status.facing.turned(degrees(step)) * range);
        let apex = (sight.fov() < 360.0).then_some(status.eye);
        join(&Vec::from_iter(apex.into_iter().chain(arc).chain(apex)), CONE);
    }
    join(cast.runtime.navigation().route(actor).unwrap_or_default(), ROUTE);
    for track in percepts.tracks() {
        join(
            &[percepts.pose().position(), track.position()],
            if track.is_seen() { SEEN } else { REMEMBERED },
        );
    }
}
