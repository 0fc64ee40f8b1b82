//! Keeps a mover's steps on the ground, where there are storeys.

use super::{Mover, Order, Stride, carry};
use crate::Vec3;
use crate::navigation::{Goal, Navigator};

/// A stride that rises more than this for each metre has met a step, and is not on a slope.
const STEEPEST: f64 = 2.0;
/// Metres above the ground at which one who is chased is taken to be jumping.
const LEAP: f32 = 3.0;

impl Mover {
    /// A level move, made to rise and fall with the ground at no more than `most` metres in all.
    /// A push is not let take the body off the ground, unless its own stride leaves that too.
    pub(in crate::navigation) fn on_the_ground(
        &self,
        offset: [f64; 3],
        stride: Option<&Stride>,
        most: f64,
        navigator: &dyn Navigator,
    ) -> [f64; 3] {
        if offset == [0.0; 3]
            || matches!(&self.order, Order::Follow(rail) if !rail.is_on_the_ground)
        {
            return offset;
        }
        let from = self.position;
        let end = |[x, _, z]: [f64; 3]| Vec3::from_f64(carry::sum(from.to_f64(), [x, 0.0, z]));
        let is_held =
            |offset| navigator.along(from, end(offset), true).floor_distance(end(offset)) > 0.0;
        let level = match stride {
            _ if !(self.pushed && is_held(offset)) => offset,
            Some(own) if is_held(own.offset) => own.offset,
            _ => carry::between(from.to_f64(), navigator.along(from, end(offset), true).to_f64()),
        };
        let raised = |[x, _, z]: [f64; 3]| {
            let height = navigator.along(from, end([x, 0.0, z]), false).y;
            [x, f64::from(height) - f64::from(from.y), z]
        };
        let whole @ [x, rise, z] = raised(level);
        let (length, is_a_step) =
            (carry::length(whole), rise.abs() > STEEPEST * carry::length([x, 0.0, z]));
        if rise == 0.0 || length <= most || is_a_step {
            return whole;
        }
        raised(whole.map(|part| part * most / length))
    }

    /// The point that a goal stands for on this ground. One with no height keeps to the storey of `near`.
    pub(in crate::navigation) fn grounded(
        &self,
        goal: &Goal,
        near: Vec3,
        navigator: Option<&dyn Navigator>,
    ) -> Vec3 {
        let to = goal.to;
        let ground = |near| navigator.filter(|_| self.has_storeys)?.ground(to, near);
        let grounded = match to.has_height() {
            false => ground(near.y),
            true if goal.chase => {
                ground(to.y - LEAP / 2.0).filter(|it| (1.0..LEAP).contains(&(to.y - it.y)))
            }
            true => None,
        };
        grounded.unwrap_or(to)
    }
}
