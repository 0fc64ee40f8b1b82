use stakeout_ai::Vec3;
use stakeout_ai::geometry::{Channel, WallId};

use super::plan::{Spot, lines_meet, nearest_on, spot};
use super::*;
use crate::judge::wording::rounded;
use crate::text::Point;

pub(super) const LINT: Lint =
    (key!(narrow_gap = NOTHING, "A look passes through a gap too narrow to be meant."), || {
        Box::<NarrowGap>::default()
    });

/// Metres. Nobody draws a window so narrow.
const NARROW: f32 = 0.35;

/// The lines that each agent's looks last took.
#[derive(Clone, Default)]
struct NarrowGap(Lives<Vec<[Vec3; 2]>>);

impl Detector for NarrowGap {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        view.suspects().find_map(|body| {
            let known = self.0.of(body.id);
            let seen = view.frame.tracks(body.id.slot()).filter(|track| track.is_seen);
            let others = seen.filter_map(|track| view.body(track.who.slot()));
            others.enumerate().find_map(|(index, other)| {
                view.wake.on(Stir::Motion);
                let line = [view.eye(body), view.eye(other)];
                known.resize(known.len().max(index + 1), [Vec3::ZERO; 2]);
                // A line that has hardly moved passes between the same walls.
                (0..2).any(|end| line[end].distance(known[index][end]) > 0.1).then_some(())?;
                known[index] = line;
                let (walls, at, width) = gap(view, line)?;
                let ([one, two], name) =
                    (walls.map(|it| view.scenario.world.describe(it)), view.name(body.id));
                let message = format!(
                    "{name} sees {} through a crack between {one} and {two}",
                    view.name(other.id)
                );
                let note =
                    format!("the gap at {} is {} cm wide", Point(at), rounded(width * 100.0, 1));
                Some(Finding::about(body.id, message).noting([note]))
            })
        })
    }
}

/// Two walls that the clear line passes between, where, and how far apart they are there.
fn gap(view: View<'_>, [from, to]: [Vec3; 2]) -> Option<([WallId; 2], Vec3, f64)> {
    let (mut sides, line) = (Vec::new(), [spot(from), spot(to)]);
    view.plan.find([from, to], NARROW, |block| {
        let [base, top] = block.heights();
        let is_tall = top >= from.y.max(to.y).into() && base <= from.y.min(to.y).into();
        if is_tall && !view.plan.is_open(block.id) && block.stops(Channel::Sight, &[]) {
            sides.extend(block.sides().map(|side| (block.id, side)));
        }
        false
    });
    let apart =
        |a: Spot, b: Spot| ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt();
    let corners = sides.iter().map(|(wall, (corner, _))| (*wall, *corner));
    let mut near = corners.filter(|(_, corner)| {
        apart(*corner, nearest_on(line[0], line[1], *corner)) < NARROW.into()
    });
    let found = near.find_map(|(wall, corner)| {
        sides.iter().find_map(|&(other, (a, b))| {
            let across = nearest_on(a, b, corner);
            let width = apart(corner, across);
            let at = Vec3::from_f64([
                f64::midpoint(corner[0], across[0]),
                if view.frame.walls().has_faces() { from.y.into() } else { 0.0 },
                f64::midpoint(corner[1], across[1]),
            ]);
            let is_a_gap = (1e-4..NARROW.into()).contains(&width)
                && lines_meet(line[0], line[1], corner, across)
                && !view.frame.walls().any_hit(at, at, Channel::Sight, &[]);
            is_a_gap.then_some(([wall.min(other), wall.max(other)], at, width))
        })
    });
    found.filter(|_| !view.frame.walls().any_hit(from, to, Channel::Sight, &[]))
}
