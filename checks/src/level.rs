//! Small random levels, and ways to question a navigator, for the checks that need them.

use std::task::Poll;

use arbitrary::Arbitrary;
use stakeout_ai::geometry::{Bounds, Shape, Tiles, Wall, Walls};
use stakeout_ai::navigation::{Failure, Found, Level, Navigator, Request};
use stakeout_ai::{Budget, Meter, Vec3, Work};

/// Metres across the floor, whose north-west corner is at `ORIGIN` on both axes.
pub(crate) const SIDE: f32 = 16.0;
pub(crate) const ORIGIN: f32 = -3.0;

/// A point on a lattice of eighths of a metre, so that things often line up exactly. A few are
/// off the floor.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) struct Spot(u8, u8);

impl Spot {
    pub(crate) fn point(self) -> Vec3 {
        let metres = |eighths: u8| ORIGIN + f32::from(eighths % 130) / 8.0;
        Vec3::xz(metres(self.0), metres(self.1))
    }
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Outline {
    Box(Spot, [u8; 2]),
    /// Its points may make it concave, or cross it over itself.
    Polygon(Spot, [[i8; 2]; 3]),
}

impl Outline {
    pub(crate) fn shape(self) -> Option<Shape> {
        match self {
            Self::Box(corner, size) => {
                let size = size.map(|eighths| f32::from(1 + eighths % 40) / 8.0);
                Shape::rect(corner.point(), corner.point() + size.into()).ok()
            }
            Self::Polygon(first, rest) => {
                let offset = |by: [i8; 2]| Vec3::from(by.map(|it| f32::from(it % 28) / 8.0));
                let offsets = [[0; 2], rest[0], rest[1], rest[2]];
                Shape::polygon(offsets.map(|by| first.point() + offset(by))).ok()
            }
        }
    }
}

#[derive(Arbitrary, Debug)]
pub(crate) struct Plan {
    walls: [Option<Outline>; 8],
    /// A seed for solid tiles.
    tiles: Option<u8>,
    clearance: u8,
}

impl Plan {
    pub(crate) fn level(&self) -> Level {
        let shapes = self.walls.iter().flatten().filter_map(|outline| outline.shape());
        let tiles = self.tiles.map(|seed| {
            let solid =
                |column, row| crate::noise([seed.into(), column, row, 0]).is_multiple_of(16);
            Tiles::new([ORIGIN; 2], 1.0, [SIDE as usize; 2], |c, r| solid(c as u32, r as u32))
                .unwrap()
        });
        let walls = Walls::with_tiles(shapes.map(Wall::new), tiles).unwrap();
        let mut level = Level::new(Bounds::new([ORIGIN; 2], [ORIGIN + SIDE; 2]), &walls);
        level.clearance = [0.45, 0.45, 0.3, 0.7][usize::from(self.clearance % 4)];
        level
    }
}

/// The shapes of the closed walls and solid tiles.
pub(crate) fn solids(walls: &Walls) -> Vec<Shape> {
    let mut shapes = Vec::new();
    walls.visit_near(Bounds::new([-99.0; 2], [99.0; 2]), |wall, shape| {
        shapes.extend((!walls.is_open(wall)).then(|| shape.clone()));
    });
    shapes
}

pub(crate) fn steps(most: u32) -> Meter {
    Meter::new(&Budget::default().with_limit(Work::Steps, most))
}

pub(crate) type Answer = Result<(Found, Vec<Vec3>), Failure>;

/// A navigator's answer, after checking that `twin` gives the same when it takes over a snapshot
/// part of the way through, and works in slices. Neither may allocate.
pub(crate) fn ask<N: Navigator>(
    navigator: &mut N,
    twin: &mut N,
    request: &Request,
    slice: u8,
) -> Answer {
    let finish = |navigator: &mut N, slice, mut used| {
        let found = crate::without_allocation(|| {
            loop {
                let mut meter = steps(slice);
                let progress = navigator.step(&mut meter);
                used += meter.used(Work::Steps);
                if let Poll::Ready(found) = progress {
                    break found;
                }
            }
        });
        (found.map(|found| (found, navigator.route().to_vec())), used)
    };
    crate::without_allocation(|| navigator.begin(request));
    let (whole, used) = finish(navigator, u32::MAX, 0);
    let first = used * u64::from(slice) / 256;
    navigator.begin(request);
    assert!(navigator.step(&mut steps(first as u32)).is_pending());
    twin.restore(&navigator.save()).unwrap();
    navigator.cancel();
    assert_eq!(finish(twin, 1 + u32::from(slice % 8), first), (whole.clone(), used));
    whole
}

/// The two ends of each leg.
pub(crate) fn legs(route: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> + '_ {
    route.windows(2).map(|leg| (leg[0], leg[1]))
}
