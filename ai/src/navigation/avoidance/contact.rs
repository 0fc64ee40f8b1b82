//! What keeps bodies from overlapping, and parts those that do.

use super::{Flat, Member, Near, Situation};
use crate::geometry::maths;

/// Metres that bodies leave between them, which is more than rounding takes.
const SKIN: f32 = 0.004;

impl Situation<'_> {
    /// The unit vector toward another body. Two on the very same spot take opposite ones.
    fn toward(&self, near: &Near, other: &Member) -> Flat {
        near.to.unit().unwrap_or_else(|| {
            let (own, theirs) = (self.id.slot(), other.id.slot());
            let (sin, cos) = maths::sin_cos_degrees(((own + theirs) % 3600) as f64 * 137.5);
            Flat(cos as f32, sin as f32) * if own < theirs { 1.0 } else { -1.0 }
        })
    }

    /// The nearest body that it touches, or nearly, on the side to which it heads.
    pub(super) fn in_the_way(&self, way: Flat) -> Option<&Member> {
        self.others().find(|(near, _)| near.gap < 0.2 && near.to.dot(way) > 0.0).map(|(_, it)| it)
    }

    /// The way out of the body that it is deepest in, if it is in one.
    pub(super) fn way_out(&self) -> Option<Flat> {
        let (near, other) = self.others().next().filter(|(near, _)| near.gap < -2.0 * SKIN)?;
        Some(self.toward(near, other) * -1.0)
    }

    /// The velocity nearest to this one that closes no gap by more than half, and that has room
    /// unless it `is_on_route`.
    pub(super) fn keep_off(
        &self,
        velocity: Flat,
        is_on_route: bool,
        speed: f32,
        seconds: f32,
    ) -> Flat {
        let (wanted, stride) = (velocity * seconds, speed.max(velocity.length()) * seconds);
        let touched = || self.others().take_while(|(near, _)| near.gap < 2.0 * stride + SKIN);
        let limits =
            || touched().map(|(near, other)| (self.toward(near, other), (near.gap - SKIN) / 2.0));
        let mut step = wanted;
        for (toward, most) in limits().chain(limits()).chain(limits()) {
            // Only an overlap drives it away. A gap that is less than the skin is just not closed.
            let most = if most < -SKIN { most } else { most.max(0.0) };
            step = step - toward * (step.dot(toward) - most).max(0.0);
        }
        let broken = limits()
            .filter(|(toward, most)| *most >= -SKIN && step.dot(*toward) > most.max(0.0) + 1e-6);
        let share = broken
            .fold(1.0_f32, |share, (toward, most)| share.min(most.max(0.0) / step.dot(toward)));
        if step == wanted && is_on_route {
            return velocity;
        }
        let step = (step * share).at_most(stride);
        let is_free =
            |step: &Flat| limits().all(|(toward, most)| step.dot(toward) <= most.max(0.0) + 1e-6);
        // Against a wall, it tries the two ways along it that are nearest.
        let glancing = [step + step.right(), step - step.right()]
            .map(|it| it * 0.5)
            .into_iter()
            .filter(is_free);
        match [step]
            .into_iter()
            .chain(glancing)
            .find(|step| *step == Flat::ZERO || self.has_room(*step))
        {
            Some(step) if step == wanted => velocity,
            step => step.unwrap_or_default() * (1.0 / seconds),
        }
    }
}
