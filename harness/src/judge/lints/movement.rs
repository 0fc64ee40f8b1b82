//! `stuck`, `in_wall` and `detour`.

use stakeout_ai::geometry::Channel;
use stakeout_ai::navigation::{Request, RouteEvent, Status};
use stakeout_ai::{EventKind, Tick, Time, Vec3};

use super::plan::spot;
use super::{Detector, Finding, Lives, View};
use crate::judge::explain::obstacle;
use crate::judge::wording::apart;
use crate::simulation::Deed;
use crate::text::Point;

const PATIENCE: Time = Time::secs(5);
/// Metres.
const HEADWAY: f64 = 0.05;
/// Metres that rounding may put a body inside its radius.
const GRAZE: f64 = 0.002;

/// Where each agent last made headway, and the ticks for which it has had a route since.
#[derive(Default)]
pub(super) struct Stuck(Lives<Option<(Vec3, Tick)>>);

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

pub(super) struct InWall;

impl Detector for InWall {
    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        view.bodies().find_map(|body| {
            let (from, to) = body.sweep.filter(|(from, to)| from != to)?;
            let radius = view.scenario.actors[body.id.slot()].kind.radius;
            // A body that was put in or against a wall may leave it, but go no deeper.
            let wall = view.plan.find([from, to], radius, |block| {
                if view.plan.was_open(block.id) || !block.stops(Channel::Movement, &[]) {
                    return false;
                }
                let (before, after) = (block.distance(spot(from)), block.distance(spot(to)));
                after < before.min(radius.into()) - GRAZE
                    || (before > GRAZE && radius > 0.0 && block.touches(spot(from), spot(to)))
            })?;
            let (name, wall) = (view.name(body.id), view.scenario.world.describe(wall));
            let finding = Finding::about(body.id, format!("{name} walked into {wall}"));
            Some(finding.noting([format!("it stepped from {} to {}", Point(from), Point(to))]))
        })
    }
}

#[derive(Default)]
pub(super) struct Detour(Lives<Asking>);

#[derive(Default)]
struct Asking {
    is_waiting: bool,
    /// The level changed under its search, which may rightly finish on the level as it was.
    is_stale: bool,
}

impl Detector for Detour {
    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let navigation = view.frame.runtime()?.navigation();
        navigation.navigator()?;
        if view.frame.deeds().any(|deed| matches!(deed, Deed::Door { .. } | Deed::Terrain { .. })) {
            for body in view.bodies() {
                let asking = self.0.of(body.id);
                asking.is_stale |= asking.is_waiting;
            }
        }
        let finding = view.events.iter().find_map(|event| {
            let EventKind::Route(RouteEvent::Planned { from, to, cost, .. }) = event.kind else {
                return None;
            };
            let is_stale = std::mem::take(&mut self.0.of(event.actor).is_stale);
            let (cost, mut request) = (cost.filter(|_| !is_stale)?, Request::new(from, to));
            request.radius = view.scenario.actors[event.actor.slot()].kind.radius;
            let least = navigation
                .navigator_for(event.actor)?
                .reference_cost(&request)
                .filter(|least| cost > least * (1.0 + 1e-6) + 1e-6)?;
            let (name, [cost, least]) = (view.name(event.actor), apart(cost, least, 3));
            let message =
                format!("{name} was given a route that costs {cost}, where one costs {least}");
            Some(Finding::about(event.actor, message).noting([format!(
                "it runs from {} to {}",
                Point(from),
                Point(to)
            )]))
        });
        for body in view.bodies() {
            let asking = self.0.of(body.id);
            asking.is_waiting = navigation.is_waiting(body.id);
            asking.is_stale &= asking.is_waiting;
        }
        finding
    }
}
