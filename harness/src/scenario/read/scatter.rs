//! Spreads a crowd over the walkable part of a region.

use std::collections::BTreeMap;

use stakeout_ai::geometry::{Bounds, Shape};
use stakeout_ai::{Name, Vec3};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::scenario::World;
use crate::whereabouts::{SIZES, size};

/// Draws for one member after which the region is taken to have no room with that margin.
const PATIENCE: u64 = 100_000;
/// Draws for each member, on average, after which those that are left share the points found.
const DRAWS_EACH: u64 = 200;

/// Where solid actors start, by their class of size.
#[derive(Default)]
pub(super) struct Occupied([Squares; SIZES]);

/// Those of one class, by the square that each stands on.
#[derive(Default)]
struct Squares {
    bodies: BTreeMap<[i32; 2], Vec<(Vec3, f32)>>,
    widest: f32,
}

impl Occupied {
    fn square(point: Vec3, size: usize) -> [i32; 2] {
        [point.x, point.z].map(|metres| (metres / (2 << (2 * size)) as f32).floor() as i32)
    }

    pub(super) fn add(&mut self, point: Vec3, radius: f32) {
        let Squares { bodies, widest } = &mut self.0[size(radius)];
        *widest = widest.max(radius);
        bodies.entry(Self::square(point, size(radius))).or_default().push((point, radius));
    }

    fn is_free(&self, point: Vec3, radius: f32) -> bool {
        /// Metres that are left between two.
        const GAP: f32 = 0.01;
        let used = self.0.iter().enumerate().filter(|(_, it)| !it.bodies.is_empty());
        let near = used.flat_map(|(size, Squares { bodies, widest })| {
            let Bounds { min, max } = Bounds::around(point, (radius + widest + GAP).into());
            let [[west, north], [east, south]] = [min, max].map(|it| Self::square(it, size));
            (west..=east).flat_map(move |x| bodies.range([x, north]..=[x, south]))
        });
        near.flat_map(|(_, bodies)| bodies).all(|&(at, other)| {
            at.floor_distance(point) >= (radius + other + GAP).into() || !at.is_level_with(point)
        })
    }
}

pub(super) struct Ground<'a> {
    pub(super) region: &'a Shape,
    pub(super) world: &'a World,
    pub(super) floor: Option<Bounds>,
    pub(super) seed: u64,
}

impl Ground<'_> {
    /// A point for each name, or `None` if the region has no room. A point depends on the seed and
    /// the name, so a larger crowd leaves the others where they were. Points keep `clearance` from
    /// walls where there is room for that, and otherwise `radius`.
    ///
    /// Solid actors also keep off what is `occupied`, and add to it.
    pub(super) fn scatter(
        &self,
        names: &[Name],
        radius: f32,
        clearance: f32,
        occupied: Option<&mut Occupied>,
    ) -> Option<Vec<Vec3>> {
        let solid = occupied.as_deref().map(|occupied| (occupied, radius));
        let points = self
            .with_margin(names, radius.max(clearance), solid)
            .or_else(|| self.with_margin(names, radius, solid))?;
        if let Some(occupied) = occupied {
            points.iter().for_each(|point| occupied.add(*point, radius));
        }
        Some(points)
    }

    fn with_margin(
        &self,
        names: &[Name],
        margin: f32,
        solid: Option<(&Occupied, f32)>,
    ) -> Option<Vec<Vec3>> {
        let mut own = Occupied::default();
        let mut left = 20 * PATIENCE + DRAWS_EACH * names.len() as u64;
        let mut points = Vec::with_capacity(names.len());
        for name in names {
            let stream = xxh3_64_with_seed(name.as_str().as_bytes(), self.seed);
            let draws = (0..left.min(PATIENCE)).inspect(|_| left -= 1);
            let is_free = |at| {
                solid.is_none_or(|(others, radius)| {
                    others.is_free(at, radius) && own.is_free(at, radius)
                })
            };
            let found = draws
                .map(|draw| self.draw(stream, draw))
                .find(|&at| is_free(at) && self.has_room(at, margin));
            if let Some((_, radius)) = solid {
                own.add(found?, radius);
            }
            points.push(
                found.or_else(|| {
                    points.get((stream % points.len().max(1) as u64) as usize).copied()
                })?,
            );
        }
        Some(points)
    }

    fn draw(&self, stream: u64, draw: u64) -> Vec3 {
        let bits = xxh3_64_with_seed(&draw.to_le_bytes(), stream);
        let Bounds { min, max } = self.region.bounds();
        let [min, max] =
            [min, max].map(|corner| self.floor.map_or(corner, |floor| floor.nearest(corner)));
        let between = |low: f32, high: f32, bits: u64| {
            f64::from(low) + f64::from(high - low) * f64::from(bits as u32) / f64::from(u32::MAX)
        };
        let point =
            Vec3::from_f64([between(min.x, max.x, bits), 0.0, between(min.z, max.z, bits >> 32)]);
        let near =
            self.region.heights().map_or(0.0, |[low, high]| between(low, high, bits >> 16) as f32);
        self.world.ground(point, near).unwrap_or(point)
    }

    fn has_room(&self, point: Vec3, margin: f32) -> bool {
        let around = Bounds::around(point, margin.into());
        let is_borne = |offset: Vec3| {
            let ground = self.world.ground(point + offset * margin, point.y);
            self.world.has_floor
                || ground.is_some_and(|it| {
                    (it.y - point.y).abs() <= margin + 0.01
                        && !self.world.walls.has_faces_between(point, it, 0.9)
                })
        };
        self.region.contains(point)
            && [Vec3::ZERO, Vec3::EAST, Vec3::WEST, Vec3::NORTH, Vec3::SOUTH]
                .into_iter()
                .all(is_borne)
            && self
                .floor
                .is_none_or(|floor| floor.contains(around.min) && floor.contains(around.max))
            && self.world.walls.can_sweep(point, point, margin.into())
    }
}
