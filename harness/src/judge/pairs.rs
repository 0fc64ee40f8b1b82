//! The pair of a group that decides an entry about distance or sight in one tick, found without trying all.

use stakeout_ai::Vec3;
use stakeout_ai::geometry::Bounds;

use super::margins::signed;
use super::{Its, Scene};
use crate::scenario::expect::{Expectation, Form, Pairs};
use crate::whereabouts::Whereabouts;

/// Metres by which a distance that counts as equal to a limit may differ from it.
const SLACK: f64 = 0.01;

/// The most members among whom the nearest miss of a look is sought, which takes every pair.
const MOST_WEIGHED: usize = 1000;

/// Whether an entry is followed by one check, which takes the pair that matters in each tick.
pub(super) fn is_spatial(entry: &Expectation) -> bool {
    matches!(entry.pairs, Some(Pairs::Within(_) | Pairs::Beyond(_) | Pairs::Tracked))
}

/// A pair that breaks the entry, or else any that is there. With `is_exact` it is the one with the
/// least margin.
pub(super) fn deciding(entry: &Expectation, scene: Scene<'_>, is_exact: bool) -> Option<Its> {
    let members = entry.each.iter().flat_map(|members| members.iter());
    let there: Vec<_> = members.filter_map(|&it| Some((scene.body(it)?.position(), it))).collect();
    let (condition, wanted) =
        (*entry.form.conditions().first()?, !matches!(entry.form, Form::Never(_)));
    let any = Its::pair(there.first()?.1, there.get(1)?.1);
    let bounds = there.iter().map(|&(at, _)| Bounds::new(at, at)).reduce(Bounds::union)?;
    let span = bounds.min.distance(bounds.max);
    // No pair has less than this to spare.
    let least = if let Some(Pairs::Beyond(metres)) = entry.pairs { metres - span } else { 0.0 };
    let (mut worst, mut more) = ((f64::INFINITY, any), SLACK);
    loop {
        let spare = if is_exact { least.max(0.0) + more } else { more };
        // It says whether to stop.
        let mut visit = |one: usize, other: usize| {
            [Its::pair(one, other), Its::pair(other, one)].into_iter().any(|its| {
                let scene = scene.with(its);
                let margin = match condition.holds(&scene) == wanted {
                    false => f64::NEG_INFINITY,
                    true if is_exact => signed(scene, condition.root(), &mut false).abs(),
                    true => f64::INFINITY,
                };
                worst = if margin < worst.0 { (margin, its) } else { worst };
                margin < 0.0
            })
        };
        let has_tried_all = match entry.pairs? {
            Pairs::Within(metres) => {
                near(&there, metres + spare, &mut visit) || metres + spare > span
            }
            Pairs::Beyond(metres) => {
                far(&there, bounds, metres - spare, &mut visit) || metres < spare
            }
            Pairs::Tracked if !is_exact => {
                tracked(&there, scene, &mut visit);
                true
            }
            _ if there.len() > MOST_WEIGHED => return None,
            _ => {
                near(&there, span + spare, &mut visit);
                true
            }
        };
        // No pair that was not tried has less than that to spare.
        if has_tried_all || !is_exact || worst.0 <= spare {
            return Some(worst.1);
        }
        more = (2.0 * more).max(0.25);
    }
}

fn near(
    there: &[(Vec3, usize)],
    metres: f64,
    visit: &mut impl FnMut(usize, usize) -> bool,
) -> bool {
    let mut whereabouts = Whereabouts::default();
    whereabouts.renew(there.iter().copied());
    there.iter().any(|&(at, one)| {
        whereabouts.near(at, metres as f32).any(|other| one < other && visit(one, other))
    })
}

fn tracked(
    there: &[(Vec3, usize)],
    scene: Scene<'_>,
    visit: &mut impl FnMut(usize, usize) -> bool,
) -> bool {
    let is_there = |other: &usize| there.binary_search_by_key(other, |it| it.1).is_ok();
    there.iter().any(|&(_, one)| {
        let known = scene.frame.tracks(one).map(|track| track.who.slot());
        known.filter(is_there).any(|other| one != other && visit(one, other))
    })
}

/// Two are no farther apart than the sum of their distances from the middle.
fn far(
    there: &[(Vec3, usize)],
    bounds: Bounds,
    metres: f64,
    visit: &mut impl FnMut(usize, usize) -> bool,
) -> bool {
    let middle = (bounds.min + bounds.max) * 0.5;
    let mut out: Vec<_> = there.iter().map(|&(at, actor)| (at.distance(middle), actor)).collect();
    out.sort_by(|a, b| b.0.total_cmp(&a.0));
    out.iter().enumerate().any(|(place, &(reach, one))| {
        let others = out[place + 1..].iter().take_while(|(other, _)| reach + other >= metres);
        others.into_iter().any(|&(_, other)| visit(one.min(other), one.max(other)))
    })
}
