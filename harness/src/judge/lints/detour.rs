use stakeout_ai::EventKind;
use stakeout_ai::navigation::RouteEvent;

use super::*;
use crate::judge::wording::apart;
use crate::text::Point;

pub(super) const LINT: Lint =
    (key!(detour = NOTHING, "A route costs more than the cheapest."), || Box::<Detour>::default());

#[derive(Clone, Default)]
struct Detour(Lives<Asking>);

#[derive(Clone, Default)]
struct Asking {
    is_waiting: bool,
    /// The level changed under its search, which may rightly finish on the level as it was.
    is_stale: bool,
}

impl Detector for Detour {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let navigation = view.frame.runtime()?.navigation();
        navigation.navigator()?;
        if view
            .frame
            .effects()
            .any(|effect| matches!(effect, Effect::Door { .. } | Effect::Terrain { .. }))
        {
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
            let (cost, request) =
                (cost.filter(|_| !is_stale)?, navigation.request(event.actor, from, to)?);
            // A mesh's search keeps its lengths in `f32`.
            let slack = if navigation.navigator()?.has_storeys() { 1e-3 } else { 1e-6 };
            let least = navigation
                .navigator_for(event.actor)?
                .reference_cost(&request)
                .filter(|least| cost > least * (1.0 + slack) + slack)?;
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
            if asking.is_waiting {
                view.wake.on(Stir::Time);
            }
        }
        finding
    }
}
