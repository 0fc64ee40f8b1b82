//! Where each generator's points fall. They are made one at a time, so a run stores none of them.

use std::task::Poll;

use serde::{Deserialize, Serialize};

use super::generator::{Fan, Generator, Pattern};
use super::posts::Sweep;
use super::scene::Scene;
use super::{Anchor, Query};
use crate::geometry::{Rays, maths};
use crate::{Meter, Vec3};

/// Lets a spacing that divides a length in decimals, as 0.1 does 0.3, divide it in binary too.
const SLACK: f64 = 1e-6;

/// The most points that any one generator may give, so that all together stay under the ceiling.
/// The small ones keep all of theirs, and the large ones share the rest evenly.
pub(super) fn share(wanted: impl Iterator<Item = u64> + Clone) -> u32 {
    let ceiling = Query::MAX_POINTS as u64;
    let mut share = ceiling / wanted.clone().count().max(1) as u64;
    loop {
        let small: u64 = wanted.clone().filter(|&points| points <= share).sum();
        let large = wanted.clone().filter(|&points| points > share).count() as u64;
        match (ceiling - small.min(ceiling)).checked_div(large) {
            Some(next) if next > share => share = next,
            _ => return share as u32,
        }
    }
}

/// The first of a generator's bearings that is nowhere.
pub(super) fn missing(generator: &Generator, query: &Query, scene: &Scene) -> Option<Anchor> {
    generator.bearings().find(|anchor| scene.locate(query, *anchor).is_none())
}

/// The points that a generator would give in this scene, with no ceiling.
pub(super) fn wanted(generator: &Generator, query: &Query, scene: &Scene) -> u64 {
    match &generator.0 {
        _ if missing(generator, query, scene).is_some() => 0,
        Pattern::Known => scene.known.len() as u64,
        Pattern::Custom { custom, around } => {
            custom.part.count(&custom.question(scene, scene.centre(query, *around))) as u64
        }
        _ => generator.wanted().unwrap_or(0),
    }
}

pub(super) fn grid_side(extent: f64, spacing: f64) -> u64 {
    ((2.0 * extent / spacing + SLACK) as u64).saturating_add(1)
}

fn pieces(length: f64, spacing: f64) -> u64 {
    libm::ceil(length / spacing - SLACK) as u64
}

fn cone_arcs(fan: &Fan, spacing: f64) -> u64 {
    pieces(fan.range, spacing).max(1)
}

/// The radius of an arc, counted from 0, and the gaps between its points.
fn cone_arc(fan: &Fan, spacing: f64, arc: u64) -> (f64, u64) {
    let radius = fan.range * ((arc + 1) as f64 / cone_arcs(fan, spacing) as f64);
    let each_side = pieces(radius * maths::radians(fan.degrees / 2.0), spacing);
    (radius, each_side.max(u64::from(fan.degrees > 0.0)).saturating_mul(2))
}

/// The two ends of a full circle are one point.
fn arc_points(fan: &Fan, gaps: u64) -> u64 {
    gaps.saturating_add(u64::from(fan.degrees < 360.0))
}

/// Exact up to the ceiling, and past that only sure to be past it.
pub(super) fn cone_count(fan: &Fan, spacing: f64) -> u64 {
    match cone_arcs(fan, spacing) {
        arcs if arcs > Query::MAX_POINTS as u64 => arcs,
        arcs => (0..arcs)
            .map(|arc| arc_points(fan, cone_arc(fan, spacing, arc).1))
            .fold(0, u64::saturating_add),
    }
}

fn cone_spacing(fan: &Fan, written: f64, share: u64) -> f64 {
    if cone_count(fan, written) <= share {
        return written;
    }
    // A point to each square of this side would just fill the share, so no finer one can do.
    let filling = fan.range * (maths::radians(fan.degrees / 2.0) / share as f64).sqrt();
    let mut spacing = written.max(filling).max(fan.range / share as f64).max(f64::MIN_POSITIVE);
    while cone_count(fan, spacing) > share && spacing < fan.range {
        spacing *= 1.02;
    }
    spacing
}

/// A fan set down in a scene.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Aim {
    pub(super) tip: Vec3,
    /// Degrees from the east, toward the south, of the left edge.
    left: f64,
    degrees: f64,
}

impl Aim {
    fn new(fan: &Fan, query: &Query, scene: &Scene) -> Self {
        let tip = scene.centre(query, fan.from).point;
        let toward = fan.toward.and_then(|anchor| scene.locate(query, anchor));
        let heading = toward.and_then(|at| tip.heading_to(at.point)).unwrap_or(scene.heading());
        Self { tip, left: Vec3::EAST.turn_to(heading) - fan.degrees / 2.0, degrees: fan.degrees }
    }

    /// The point `radius` out, and `across` of the way from the left edge to the right.
    pub(super) fn point(&self, radius: f64, across: f64) -> Vec3 {
        polar(self.tip, radius, self.left + self.degrees * across)
    }
}

fn polar(centre: Vec3, radius: f64, degrees: f64) -> Vec3 {
    let (sin, cos) = maths::sin_cos_degrees(degrees);
    shifted(centre, radius * cos, radius * sin)
}

fn shifted(centre: Vec3, east: f64, south: f64) -> Vec3 {
    let [x, y, z] = centre.to_f64();
    Vec3::from_f64([x + east, y, z + south])
}

/// A generator fitted to its scene and its share, and how far it has got.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Cursor {
    Grid {
        centre: Vec3,
        extent: f64,
        spacing: f64,
        side: u32,
        next: u32,
    },
    Rings {
        centre: Vec3,
        inner: f64,
        outer: f64,
        rings: u32,
        count: u32,
        next: u32,
    },
    Cone {
        aim: Aim,
        spacing: f64,
        arc: u32,
        next: u32,
    },
    Posts(Sweep),
    /// An even sample of a numbered list, with both its ends.
    List {
        length: u64,
        taken: u32,
        next: u32,
    },
}

impl Cursor {
    pub(super) fn new(generator: &Generator, query: &Query, scene: &Scene, share: u32) -> Self {
        let centre = |anchor| scene.centre(query, anchor).point;
        match generator.0 {
            _ if missing(generator, query, scene).is_some() => {
                Self::List { length: 0, taken: 0, next: 0 }
            }
            Pattern::Grid { around, extent, spacing } => {
                let (side, spacing) = match (grid_side(extent, spacing), share.isqrt()) {
                    (side, most) if side <= most.into() => (side as u32, spacing),
                    (_, most) => (most, 2.0 * extent / f64::from(most - 1)),
                };
                Self::Grid { centre: centre(around), extent, spacing, side, next: 0 }
            }
            Pattern::Ring { around, radius, count } => {
                Self::rings(centre(around), [radius, radius], 1, count, share)
            }
            Pattern::Donut { around, inner, outer, rings, count } => {
                Self::rings(centre(around), [inner, outer], rings, count, share)
            }
            Pattern::Cone { ref fan, spacing } => {
                let spacing = cone_spacing(fan, spacing, share.into());
                Self::Cone { aim: Aim::new(fan, query, scene), spacing, arc: 0, next: 0 }
            }
            Pattern::Posts { ref fan, steps, depth, eye } => {
                let aim = Aim::new(fan, query, scene);
                Self::Posts(Sweep::new(aim, fan.range, steps.min(share), depth, eye))
            }
            Pattern::Here | Pattern::Points(_) | Pattern::Known | Pattern::Custom { .. } => {
                let length = wanted(generator, query, scene);
                Self::List { length, taken: length.min(share.into()) as u32, next: 0 }
            }
        }
    }

    /// Too many points are thinned alike along and across the rings. The innermost and outermost
    /// stay, and so do four points on each.
    fn rings(centre: Vec3, [inner, outer]: [f64; 2], rings: u32, count: u32, share: u32) -> Self {
        let scale = (f64::from(share) / (f64::from(rings) * f64::from(count))).sqrt().min(1.0);
        let rings = ((f64::from(rings) * scale) as u32).max(rings.min(2)).min(share / count.min(4));
        Self::Rings { centre, inner, outer, rings, count: count.min(share / rings), next: 0 }
    }

    /// The next point, or `None` after the last. It is pending only for want of a ray.
    pub(super) fn next(
        &mut self,
        generator: &Generator,
        query: &Query,
        scene: &Scene,
        meter: &mut Meter,
        rays: &mut impl Rays,
    ) -> Poll<Option<Vec3>> {
        Poll::Ready(match self {
            Self::Grid { centre, extent, spacing, side, next } => {
                let offset = |index: u32| f64::from(index) * *spacing - *extent;
                take(next, *side, *side).map(|(row, at)| shifted(*centre, offset(at), offset(row)))
            }
            Self::Rings { centre, inner, outer, rings, count, next } => take(next, *rings, *count)
                .map(|(ring, at)| {
                    let out = f64::from(ring) / f64::from((*rings - 1).max(1));
                    let degrees = 360.0 * f64::from(at) / f64::from(*count);
                    polar(*centre, *inner + (*outer - *inner) * out, degrees)
                }),
            Self::Cone { aim, spacing, arc, next } => match &generator.0 {
                Pattern::Cone { fan, .. } if u64::from(*arc) < cone_arcs(fan, *spacing) => {
                    let (radius, gaps) = cone_arc(fan, *spacing, (*arc).into());
                    let point = aim.point(radius, f64::from(*next) / gaps.max(1) as f64);
                    *next += 1;
                    if u64::from(*next) >= arc_points(fan, gaps) {
                        (*arc, *next) = (*arc + 1, 0);
                    }
                    Some(point)
                }
                _ => None,
            },
            Self::Posts(sweep) => return sweep.next(scene.agent, meter, rays),
            Self::List { length, taken, next } => std::iter::from_fn(|| take(next, 1, *taken))
                .find_map(|(_, at)| {
                    let last = u128::from(length.saturating_sub(1));
                    let index = u128::from(at) * last / u128::from((*taken - 1).max(1));
                    listed(generator, index as usize, query, scene)
                }),
        })
    }
}

/// The row and column of the next cell of a table, if there is one.
fn take(next: &mut u32, rows: u32, columns: u32) -> Option<(u32, u32)> {
    let cell = (next.checked_div(columns).filter(|&row| row < rows)?, *next % columns);
    *next += 1;
    Some(cell)
}

fn listed(generator: &Generator, index: usize, query: &Query, scene: &Scene) -> Option<Vec3> {
    let point = match &generator.0 {
        Pattern::Points(points) => scene.locate(query, *points.get(index)?)?.point,
        Pattern::Known => scene.known.get(index)?.1,
        Pattern::Custom { custom, around } => {
            custom.part.point(&custom.question(scene, scene.centre(query, *around)), index)?
        }
        _ => scene.centre(query, Anchor::Agent).point,
    };
    point.is_finite().then_some(point)
}
