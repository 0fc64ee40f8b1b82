use stakeout_ai::Vec3;

use super::*;
use crate::text::Point;
use crate::whereabouts::Whereabouts;

pub(super) const LINT: Lint =
    (key!(same_spot = NOTHING, "Two agents come to rest on one spot."), || {
        Box::<SameSpot>::default()
    });

const REST: Time = Time::secs(2);
/// Metres by which a body may stir and be at rest.
const STILL: f64 = 0.05;

#[derive(Clone, Default)]
struct SameSpot {
    /// Where each has stood since when, and whether it walked there.
    rests: Lives<Option<(Vec3, Tick, bool)>>,
    whereabouts: Whereabouts,
}

impl Detector for SameSpot {
    fn cue(&self) -> Stir {
        Stir::Motion
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let (now, span, mut settled) = (view.tick(), view.ticks(REST), Vec::new());
        for body in view.suspects().filter(|it| it.enabled && view.doings.of(it.id).is_some()) {
            let rest = self.rests.of(body.id);
            rest.take_if(|(at, ..)| at.distance(body.position()) > STILL);
            let (_, since, has_walked) =
                *rest.get_or_insert((body.position(), now, body.sweep.is_some()));
            view.wake_after(since, span);
            settled.extend((now - since == span && has_walked).then_some(body));
        }
        settled.first()?;
        self.whereabouts.renew(view.suspects().map(|body| (body.position(), body.id.slot())));
        settled.into_iter().find_map(|body| {
            let radius = view.scenario.actors[body.id.slot()].kind.radius.max(0.1);
            let near =
                self.whereabouts.near(body.position(), radius).filter_map(|it| view.frame.body(it));
            let mut near = near.filter(|it| {
                it.id != body.id && it.position().distance(body.position()) < radius.into()
            });
            let other = near
                .find(|it| self.rests.of(it.id).is_some_and(|(_, since, _)| now - since >= span))?;
            let (name, whom) = (view.name(body.id), view.name(other.id));
            let note =
                format!("both have stood at {} for {}", Point(body.position()), view.span(span));
            Some(
                Finding::about(body.id, format!("{name} and {whom} stand inside each other"))
                    .noting([note]),
            )
        })
    }
}
