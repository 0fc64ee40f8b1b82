use stakeout_ai::navigation::{RouteEvent, Status};
use stakeout_ai::{EventKind, Time, Vec3};

use super::*;
use crate::judge::explain::obstacle;
use crate::text::Point;

pub(super) const LINT: Lint =
    (key!(stuck = NOTHING, "An agent has a route and does not get along it."), || {
        Box::<Stuck>::default()
    });

const PATIENCE: Time = Time::secs(5);
/// Metres.
const HEADWAY: f64 = 0.05;

/// Where each agent last made headway, and the ticks for which it has had a route since.
#[derive(Default)]
struct Stuck(Lives<Option<(Vec3, Tick)>>);

impl Detector for Stuck {
    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let patience = PATIENCE.to_ticks(view.scenario.rate);
        // One that is sent on in the tick of its arrival never has that status.
        for event in view.events {
            if let EventKind::Route(RouteEvent::Arrived { .. }) = event.kind {
                *self.0.of(event.actor) = None;
            }
        }
        view.bodies().find_map(|body| {
            let (trying, here) = (self.0.of(body.id), body.position());
            let (status, route) = view.frame.journey(body.id.slot());
            trying
                .take_if(|(since, _)| status == Status::Arrived || since.distance(here) >= HEADWAY);
            let goal = *route.filter(|_| status == Status::Moving)?.last()?;
            let (_, ticks) = trying.get_or_insert((here, 0));
            *ticks += 1;
            (*ticks > patience).then(|| {
                let (name, span) = (view.name(body.id), view.span(patience));
                Finding::about(
                    body.id,
                    format!("{name} has had a route for {span} and has moved under 5 cm"),
                )
                .noting([format!("it stands at {}, bound for {}", Point(here), Point(goal))])
                .noting(obstacle(view.frame, body))
            })
        })
    }
}
