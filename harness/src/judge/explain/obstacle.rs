//! Why a mesh has no route: which one thing, if it were otherwise, would give one.

use std::task::Poll;

use stakeout_ai::geometry::{Channel, Gate, WallId, maths};
use stakeout_ai::navigation::{Abilities, Level, Link, MeshNavigator, Navigator, Request, Way};
use stakeout_ai::yaml::listed;
use stakeout_ai::{Meter, Vec3};

use crate::judge::Scene;
use crate::judge::wording::rounded;
use crate::scenario::World;
use crate::text::Point;

/// Metres between the points at which the ground is measured.
const PACE: f32 = 0.02;

/// A level with its doors as they stand, and a route that it has no way for.
struct Inquiry<'a> {
    scene: Scene<'a>,
    world: &'a World,
    own: &'a dyn Navigator,
    request: Request,
    berth: f32,
}

pub(super) fn cause(
    scene: Scene<'_>,
    actor: Option<usize>,
    from: Vec3,
    to: Vec3,
) -> Option<String> {
    let (world, request) = (&scene.scenario().world, scene.request(actor, from, to));
    let berth = world.navigation.clearance.max(request.radius);
    let it = Inquiry { scene, world, own: scene.navigator(actor)?, request, berth };
    let who = actor.map_or("a body".to_owned(), |actor| scene.name(actor).to_string());
    it.passage(&who).or_else(|| it.ground()).or_else(|| it.closed_wall())
}

impl Inquiry<'_> {
    /// The route in a level that has been changed, and its navigator.
    fn route(
        &self,
        request: Request,
        opens: impl Fn(WallId) -> bool,
        change: impl FnOnce(&mut Level),
    ) -> Option<(Vec<Vec3>, MeshNavigator)> {
        let mut level = self.world.level();
        level.clearance = self.berth;
        change(&mut level);
        let mut navigator = self.world.mesh_navigator(level).ok()?;
        for wall in self.movable() {
            navigator
                .set_wall_open(wall, self.scene.frame.walls().is_open(wall) || opens(wall))
                .ok()?;
        }
        navigator.begin(&request);
        let is_found = matches!(navigator.step(&mut Meter::default()), Poll::Ready(Ok(_)));
        is_found.then(|| (navigator.route().to_vec(), navigator))
    }

    fn movable(&self) -> impl Iterator<Item = WallId> {
        (0..)
            .zip(self.world.walls.list())
            .filter(|(_, wall)| !wall.fixed)
            .map(|(index, _)| WallId::new(index))
    }

    /// A link or a door that it can't use.
    fn passage(&self, who: &str) -> Option<String> {
        let (mut able, can) = (self.request, self.request.can);
        able.can = Abilities(u64::MAX);
        self.world.gates().next()?;
        let (route, navigator) = self.route(
            able,
            |_| false,
            |level| level.links.iter_mut().for_each(|it| it.one_way = false),
        )?;
        let needs = |gate: &Gate, word| listed(gate.needs.iter().map(|it| it.as_str()), word);
        route.array_windows().find_map(|&[from, to]| {
            if let Some(passage) = navigator.link(from, to, able.can) {
                let is_it = |it: &&Link| passage.way == Way::Link(it.name);
                let link = self.world.links.iter().find(is_it)?;
                return match navigator.link(from, to, can) {
                    None => Some(format!(
                        "the link `{}` needs {}, which {who} can't do",
                        link.name,
                        needs(&link.gate, "and")
                    )),
                    Some(_) => self
                        .own
                        .link(from, to, can)
                        .is_none()
                        .then(|| format!("the link `{}` goes only the other way", link.name)),
                };
            }
            self.movable().find_map(|wall| {
                let door = self.world.walls.list()[wall.index()?].door.as_ref()?;
                let is_locked =
                    !door.needs.is_empty() && navigator.abilities(&door.needs).0 & can.0 == 0;
                (is_locked && navigator.obstructs(wall, from, to)).then(|| {
                    format!(
                        "{} is closed, and opens for {}, which {who} can't do",
                        self.world.describe(wall),
                        needs(door, "or")
                    )
                })
            })
        })
    }

    fn closed_wall(&self) -> Option<String> {
        let (route, _) = self.route(self.request, |_| true, |_| {})?;
        let is_met = |&wall: &WallId| {
            route.array_windows().any(|&[from, to]| self.own.obstructs(wall, from, to))
        };
        Some(format!("{} is in the way", self.world.describe(self.movable().find(is_met)?)))
    }

    /// A gap, a step, a slope or a ceiling that is too much for the body.
    fn ground(&self) -> Option<String> {
        let (body, berth) = (self.world.navigation, self.berth);
        let worst = |change: fn(&mut Level), measure: &dyn Fn(Vec3, Vec3, Vec3) -> Option<f32>| {
            let (route, navigator) = self.route(self.request, |_| false, change)?;
            let points = self.samples(&route, &navigator);
            let strange = points
                .array_windows()
                .filter(|[a, b]| !self.own.is_walkable(*a) || !self.own.is_clear(*a, *b));
            let measured =
                strange.filter_map(|&[a, b]| Some((measure(a, b, a.heading_to(b)?)?, a)));
            measured
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(amount, at)| (f64::from(amount), Point(at)))
        };
        let gap = || {
            let (less, at) =
                worst(|it| it.clearance = 0.1, &|at, _, way| Some(-self.width(at, way)))?;
            Some(format!(
                "the way at {at} is {} m wide, and it needs {} m",
                rounded(-less, 1),
                rounded(2.0 * f64::from(berth), 2)
            ))
        };
        let step = || {
            let (rise, at) = worst(|it| it.step = it.height.max(it.step) * 0.85, &|a, b, _| {
                Some((b.y - a.y).abs())
            })?;
            Some(format!(
                "the step at {at} is {} m high, and `step` is {}",
                rounded(rise, 2),
                body.step
            ))
        };
        let slope = || {
            let (rise, at) = worst(|it| it.slope = 80.0, &|a, b, _| {
                Some((b.y - a.y).abs() / a.floor_distance(b) as f32)
            })?;
            Some(format!(
                "the slope at {at} is {}°, and `slope` is {}",
                rounded(maths::degrees(maths::atan2(rise, 1.0)), 0),
                body.slope
            ))
        };
        let ceiling = || {
            let (less, at) =
                worst(|it| it.height = it.step + 0.1, &|at, _, _| Some(-self.headroom(at)?))?;
            Some(format!(
                "there is {} m of headroom at {at}, and `height` is {}",
                rounded(-less, 2),
                body.height
            ))
        };
        let is_baked = self.world.navmesh.is_none() && self.world.walls.has_faces();
        let uneven = || is_baked.then(|| slope().or_else(step)).flatten();
        gap().or_else(uneven).or_else(ceiling)
    }

    /// Points of the real ground along a route.
    fn samples(&self, route: &[Vec3], navigator: &MeshNavigator) -> Vec<Vec3> {
        let mut points = Vec::new();
        for &[from, to] in route.array_windows() {
            let (count, mut last) =
                ((from.floor_distance(to) as f32 / PACE).ceil().clamp(1.0, 20_000.0), from);
            points.extend((0..count as u32).map(|step| {
                last = navigator.along(last, from + (to - from) * (step as f32 / count), false);
                self.world.ground(last, last.y).unwrap_or(last)
            }));
        }
        points
    }

    /// Metres of ground across the way at a point, up to a little more than the body needs.
    fn width(&self, at: Vec3, way: Vec3) -> f32 {
        let (walls, step) = (self.scene.frame.walls(), self.world.navigation.step);
        let is_open = |to: Vec3| {
            let is_borne = match self.world.ground(to, at.y) {
                Some(ground) => (ground.y - at.y).abs() <= step + at.floor_distance(to) as f32,
                None => self.world.has_floor && self.world.floor.contains(to),
            };
            is_borne && walls.can_sweep(at, to, 0.0) && !walls.has_faces_between(at, to, step + 0.3)
        };
        let paces = 0..(2.5 * self.berth / PACE).min(500.0) as u32;
        let reach = |side: Vec3| {
            paces.clone().take_while(|&it| is_open(at + side * ((it as f32 + 0.5) * PACE))).count()
        };
        // A route may cross a gap at a slant.
        let sides = [way.turned(90.0), Vec3::EAST, Vec3::SOUTH];
        sides.into_iter().map(|side| reach(side) + reach(-side)).min().unwrap_or(0) as f32 * PACE
    }

    fn headroom(&self, at: Vec3) -> Option<f32> {
        let (from, to) = (at.with_y(at.y + 0.1), at.with_y(at.y + self.world.navigation.height));
        Some(self.scene.frame.walls().first_hit(from, to, Channel::Movement, &[])?.at.y - at.y)
    }
}
