use stakeout_ai::navigation::{Failure, RouteEvent, Status};
use stakeout_ai::{EventKind, Vec3};

use super::*;
use crate::text::Point;
use crate::whereabouts::Discs;

pub(super) const LINT: Lint =
    (key!(jam = KEYS, "Solid actors keep each other from getting anywhere."), || {
        Box::<Jam>::default()
    });

keys! {
    KEYS("jam", "`jam`") {
        r#for: Time = TIME, or Time::secs(10), "How long they may stand in each other's way ({}).";
    }
}

/// Metres that count as getting somewhere, and between two that are in each other's way.
const HEADWAY: f64 = 1.0;
const GAP: f32 = 0.3;

#[derive(Clone, Default)]
struct Jam {
    /// Where each last got to, and the ticks for which it has been under way since.
    spots: Lives<Option<(Vec3, Tick)>>,
    whereabouts: Discs,
}

impl Detector for Jam {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let is_under_way = |body: &ActorBody| match view.frame.reports() {
            Some(reports) => stuck::errand(view, reports, body).is_some(),
            None => view.frame.journey(body.id.slot()).0 == Status::Moving,
        };
        let gave_up = view.events.iter().filter(|event| {
            matches!(
                event.kind,
                EventKind::Route(RouteEvent::Failed { reason: Failure::Stalled, .. })
            )
        });
        let gave_up: Vec<_> = gave_up.map(|event| event.actor).collect();
        let (patience, mut stuck) = (view.scenario.span_of(LINT, KEYS.r#for), Vec::new());
        for body in view.suspects().filter(|body| body.is_solid) {
            view.wake.on(Stir::Time);
            let spot = self.spots.of(body.id);
            spot.take_if(|(at, _)| at.distance(body.position()) >= HEADWAY);
            let (_, ticks) = spot.get_or_insert((body.position(), 0));
            *ticks += Tick::from(is_under_way(body));
            stuck.extend(
                (*ticks > patience || gave_up.contains(&body.id)).then_some((body, *ticks)),
            );
        }
        stuck.first()?;
        let walkers = view
            .bodies()
            .filter(|it| it.is_solid && (is_under_way(it) || gave_up.contains(&it.id)));
        self.whereabouts.renew(walkers.map(|body| (body.position(), body.radius, body.id.slot())));
        stuck.into_iter().find_map(|(body, ticks)| {
            let near = self.whereabouts.near(body.position(), body.radius + GAP);
            let other = near.filter_map(|it| view.frame.body(it)).find(|it| {
                let is_still = self.spots.of(it.id).is_some_and(|(_, theirs)| 2 * theirs >= ticks);
                it.id != body.id
                    && is_still
                    && it.position().distance(body.position())
                        < (body.radius + it.radius + GAP).into()
            })?;
            let message = format!(
                "{} and {} are jammed at {}",
                view.name(body.id),
                view.name(other.id),
                Point(body.position())
            );
            let note = format!(
                "{} has been under way for {} and has not got a metre on",
                view.name(body.id),
                view.span(ticks)
            );
            Some(Finding::about(body.id, message).noting([note]))
        })
    }
}
