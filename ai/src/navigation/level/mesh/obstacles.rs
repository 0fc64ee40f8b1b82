//! What is laid over a mesh and may change: the walls that it was not baked round, and terrain.
//!
//! These are met as the shapes that they are. So a door costs no bake, and is kept exactly the
//! clearance from.

use super::surface::{Spot, Surface, cross, flat, minus};
use crate::geometry::index::Index;
use crate::geometry::{Bounds, Shape, Wall, WallId, foot, gap, line_touches};
use crate::navigation::level::Level;
use crate::navigation::level::journal::Moment;
use crate::navigation::route::between;
use crate::navigation::{Abilities, Request, Way};
use crate::{Error, Name, Vec3};

/// The least that opening a door costs, so that no route opens one just to pass close by.
const LEAST_TOLL: f64 = 0.1;

/// A wall that routes keep out of while it is closed.
#[derive(Debug)]
pub(super) struct Panel {
    pub(super) wall: WallId,
    /// The box round it and its clearance.
    pub(super) bounds: Bounds,
    /// If it is a door, the abilities that open it and the seconds that that takes.
    door: Option<(u64, f64)>,
}

/// A straight line from a spot.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub(super) from: Spot,
    pub(super) to: Vec3,
    /// Whether each end is one of a whole route. It need keep from a wall only as far as that does.
    pub(super) is_free: [bool; 2],
}

#[derive(Debug)]
pub(super) struct Obstacles {
    pub(super) panels: Vec<Panel>,
    index: Index<u32>,
    /// The ground of the tiles that cost more than 1. The level's terrain lies over it.
    pub(super) tiles: Vec<(Shape, u8)>,
    /// Each that a door or a link asks for, by its bit.
    capabilities: Vec<Name>,
}

impl Panel {
    pub(super) fn opens_for(&self, can: Abilities) -> bool {
        self.door.is_some_and(|(needs, _)| needs == 0 || needs & can.0 != 0)
    }

    /// What a leg that meets it costs the more, if it can pass. Only the leg that `enters` pays.
    #[inline]
    pub(super) fn toll(&self, enters: bool, moment: &Moment, request: &Request) -> Option<f64> {
        if !moment.blocks(self.wall) {
            return Some(0.0);
        }
        let (_, seconds) = self.door.filter(|_| self.opens_for(request.can))?;
        Some(if enters { (seconds * f64::from(request.speed)).max(LEAST_TOLL) } else { 0.0 })
    }
}

impl Obstacles {
    pub(super) fn new(level: &Level) -> Result<Self, Error> {
        let doors = level.walls.list().iter().flat_map(|wall| &wall.door);
        let gates = doors.chain(level.links.iter().map(|link| &link.gate));
        let mut capabilities: Vec<_> = gates.flat_map(|gate| &gate.needs).copied().collect();
        capabilities.sort_by_key(|name| name.as_str());
        capabilities.dedup();
        if capabilities.len() > u64::BITS as usize {
            return Err(Error::Full {
                what: "capabilities of doors and links",
                capacity: u64::BITS as usize,
            });
        }
        let tiles = level.walls.tiles().zip(level.tile_costs.as_deref());
        let tiles = tiles.map_or(Ok(Vec::new()), |(tiles, costs)| tiles.patches(costs))?;
        let mut obstacles =
            Self { panels: Vec::new(), index: Index::new(&[], |_| 0), tiles, capabilities };
        for (id, wall) in (0..).map(WallId::new).zip(level.walls.list()) {
            let bounds = wall.shapes.iter().map(Shape::bounds).reduce(Bounds::union);
            let Some(bounds) = bounds.filter(|_| wall.stops_routes() && !wall.is_fixed()) else {
                continue;
            };
            let door = wall.door.as_ref().map(|gate| {
                (
                    obstacles.abilities(&gate.needs).0,
                    Way::Door(id).time(gate).map_or(0.0, |it| it.seconds()),
                )
            });
            obstacles.panels.push(Panel { wall: id, bounds: bounds.grown(level.clearance), door });
        }
        let boxes: Vec<_> = obstacles.panels.iter().map(|it| it.bounds).collect();
        Ok(Self { index: Index::new(&boxes, |number| number as u32), ..obstacles })
    }

    pub(super) fn abilities(&self, can: &[Name]) -> Abilities {
        let bits = (0..).zip(&self.capabilities).filter(|(_, name)| can.contains(name));
        Abilities(bits.map(|(bit, _)| 1 << bit).sum())
    }

    /// Visits the number of each panel whose box touches an area.
    #[inline]
    pub(super) fn visit_near(&self, area: Bounds, mut visit: impl FnMut(usize)) {
        if !self.panels.is_empty() {
            self.index.touching(&area, |number| visit(number as usize));
        }
    }

    /// Visits each panel, open or not, that a leg comes too near, with whether it starts clear of it.
    #[inline]
    pub(super) fn visit_met(
        &self,
        leg: Leg,
        level: &Level,
        surface: &Surface,
        mut visit: impl FnMut(usize, bool),
    ) {
        self.visit_near(Bounds::new(leg.from.at, leg.to), |number| {
            let Panel { wall, bounds, .. } = &self.panels[number];
            let wall = wall
                .index()
                .filter(|_| line_touches(bounds, leg.from.at, leg.to))
                .map(|index| &level.walls.list()[index]);
            let is_clear = |shape: &Shape| shape.distance(leg.from.at) >= level.keep();
            if let Some(wall) = wall.filter(|wall| meets(wall, leg, level, surface)) {
                visit(number, leg.is_free[0] || wall.shapes.iter().all(is_clear));
            }
        });
    }

    /// What the ground between two points costs above 1, on average.
    pub(super) fn surcharge(&self, from: Vec3, to: Vec3, level: &Level, moment: &Moment) -> f64 {
        let span = Bounds::new(from, to);
        let terrain =
            level.terrain.iter().zip(&moment.terrain).map(|((shape, _), cost)| (shape, *cost));
        let patches = self.tiles.iter().map(|(shape, cost)| (shape, *cost)).chain(terrain);
        let patches = patches.filter(|(shape, _)| shape.bounds().touches(&span));
        let (mut part, mut sum) = (0.0, 0.0);
        while part < 1.0 {
            let edges = patches.clone().flat_map(|(shape, _)| shape.edges());
            let crossings = edges.filter_map(|(a, b)| crossing(from, to, a, b));
            let next = crossings.filter(|&it| it > part).fold(1.0, f64::min);
            let middle = between(from, to, part.midpoint(next));
            let cost = patches
                .clone()
                .rfind(|(shape, _)| shape.contains(middle))
                .map_or(1, |(_, cost)| cost);
            (part, sum) = (next, sum + f64::from(cost - 1) * (next - part));
        }
        sum
    }
}

/// How far along from `from` to `to`, from 0 to 1, the line from `a` to `b` crosses.
fn crossing(from: Vec3, to: Vec3, a: Vec3, b: Vec3) -> Option<f64> {
    let (way, edge, offset) =
        (minus(flat(to), flat(from)), minus(flat(b), flat(a)), minus(flat(a), flat(from)));
    let [part, across] = [edge, way].map(|it| cross(offset, it) / cross(way, edge));
    ((0.0..=1.0).contains(&part) && (0.0..=1.0).contains(&across)).then_some(part)
}

/// Whether a leg comes too near a wall, where it is level with it.
pub(super) fn meets(wall: &Wall, leg: Leg, level: &Level, surface: &Surface) -> bool {
    let (ends @ [from, to], keep) = ([leg.from.at, leg.to], level.keep());
    let is_level = |part: f64| {
        let spot = surface.walk(leg.from, between(from, to, part)).unwrap_or_else(|(stop, _)| stop);
        wall.is_level_with(spot.at.y, level.height, level.step)
    };
    let span = Bounds::new(from, to).grown(level.clearance);
    wall.shapes.iter().filter(|shape| shape.bounds().touches(&span)).any(|shape| {
        let nearest = shape.segment_distance(from, to);
        let free = ends.into_iter().zip(leg.is_free).filter(|(_, is_free)| *is_free);
        let limit =
            || free.map(|(end, _)| shape.distance(end) - level.slack()).fold(keep, f64::min);
        if nearest > 0.0 && (nearest >= keep || nearest >= limit()) {
            return false;
        }
        if wall.heights().iter().all(|height| height.is_infinite()) {
            return true;
        }
        let length = from.floor_distance(to).max(f64::MIN_POSITIVE);
        let passed = shape.outline().iter().filter(|&&corner| gap(corner, from, to) <= keep);
        let passed =
            passed.map(|&it| from.floor_distance(Vec3::from_f64(foot(it, from, to))) / length);
        let crossed = shape.edges().filter_map(|(a, b)| crossing(from, to, a, b));
        let at_ends =
            [0.0, 1.0].into_iter().zip(ends).filter(|(_, end)| shape.distance(*end) <= keep);
        let parts = passed.chain(crossed).chain(at_ends.map(|(part, _)| part));
        let [first, last] =
            parts.fold([1.0_f64, 0.0_f64], |[first, last], it| [first.min(it), last.max(it)]);
        [first, last, first.midpoint(last)].into_iter().any(is_level)
    })
}
