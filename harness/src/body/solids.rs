//! Solid bodies in each other's way. They move one at a time, so no two ever come to overlap.

use stakeout_ai::geometry::Bounds;
use stakeout_ai::{Runtime, Vec3};

use super::ActorBody;
use crate::scenario::Scenario;
use crate::whereabouts::Discs;

/// Metres short of another at which a body stops, and by which rounding may bring it nearer.
const SKIN: f64 = 0.002;
/// The bodies that one step may glance off.
const GLANCES: usize = 3;

pub(crate) struct Solids {
    /// By actor: where a solid one is now, and its radius. It is empty if the scenario has none.
    discs: Vec<Option<(Vec3, f32)>>,
    /// Where they were as the tick began, and the most that each one's edge can be from there.
    before: Discs,
    /// Where one may slide along another. With storeys it might slide off a ledge, so it stops.
    floor: Option<Bounds>,
}

impl Solids {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        let count =
            if scenario.actors.iter().any(|it| it.kind.solid) { scenario.actors.len() } else { 0 };
        let floor = (!scenario.world.walls.has_faces()).then_some(scenario.world.floor);
        Self { discs: vec![None; count], before: Discs::default(), floor }
    }

    pub(crate) fn renew(&mut self, bodies: &[Option<ActorBody>], runtime: &Runtime) {
        if self.discs.is_empty() {
            return;
        }
        for (disc, body) in self.discs.iter_mut().zip(bodies) {
            let body = body.as_ref().filter(|body| body.is_solid);
            *disc = body.map(|body| (body.position(), body.radius));
        }
        self.before.renew(bodies.iter().flatten().filter(|body| body.is_solid).map(|body| {
            let speed = runtime.motion(body.id).map_or(0.0, |it| it.velocity.length());
            let stride = speed * runtime.rate().seconds(1);
            (body.position(), body.radius + stride as f32, body.id.slot())
        }));
    }

    pub(crate) fn moved(&mut self, body: &ActorBody) {
        if let Some(Some((position, _))) = self.discs.get_mut(body.id.slot()) {
            *position = body.position();
        }
    }

    /// The others that a step could meet, each with the distance at which the two touch.
    pub(super) fn near(&self, body: &ActorBody, to: Vec3) -> Vec<(Vec3, f64)> {
        if !body.is_solid {
            return Vec::new();
        }
        let from = body.position();
        let near = self.before.near(from, body.radius + from.floor_distance(to) as f32);
        let discs =
            near.filter(|actor| *actor != body.id.slot()).filter_map(|actor| self.discs[actor]);
        discs
            .filter(|(at, _)| at.is_level_with(from))
            .map(|(at, radius)| (at, (radius + body.radius).into()))
            .collect()
    }

    /// Where a step among those ends, unless none is in its way.
    pub(super) fn jostle(&self, near: &[(Vec3, f64)], from: Vec3, to: Vec3) -> Option<Vec3> {
        let first = |at, end| {
            let met = near.iter().filter_map(|disc| Some((contact(at, end, *disc)?, disc.0)));
            met.min_by(|a, b| a.0.total_cmp(&b.0))
        };
        first(from, to)?;
        let (mut at, mut end) = (from, to);
        for _ in 0..GLANCES {
            let Some((part, centre)) = first(at, end) else { return Some(end) };
            at = at + (end - at) * part as f32;
            let ([x, _, z], away) =
                ((end - at).to_f64(), centre.heading_to(at).unwrap_or_default());
            end =
                end - away * (x * f64::from(away.x) + z * f64::from(away.z) - SKIN / 100.0) as f32;
            if !self.floor.is_some_and(|floor| floor.contains(end)) {
                break;
            }
        }
        Some(at)
    }
}

/// The part of a step that can be taken before a disc stops it. One that overlaps may leave.
fn contact(from: Vec3, to: Vec3, (centre, reach): (Vec3, f64)) -> Option<f64> {
    let ([x, _, z], [dx, _, dz]) = ((centre - from).to_f64(), (to - from).to_f64());
    let (toward, outside) = (x * dx + z * dz, x * x + z * z - (reach + SKIN) * (reach + SKIN));
    let spread = toward * toward - (dx * dx + dz * dz) * outside;
    (toward > 0.0 && spread > 0.0)
        .then(|| outside.max(0.0) / (toward + spread.sqrt()))
        .filter(|part| *part < 1.0)
}

/// Whether a body that a wall has turned aside has come no deeper into any of them.
pub(super) fn keeps_off(near: &[(Vec3, f64)], from: Vec3, to: Vec3) -> bool {
    near.iter().all(|(at, reach)| at.floor_distance(to) >= reach.min(at.floor_distance(from)))
}
