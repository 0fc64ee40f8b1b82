use stakeout_ai::brain::Decision;
use stakeout_ai::navigation::RouteEvent;
use stakeout_ai::{EventKind, Value};

use super::*;

pub(super) const LINT: Lint =
    (key!(not_finite = NOTHING, "A number is infinite or NaN."), || Box::new(NotFinite));

#[derive(Clone)]
struct NotFinite;

impl Detector for NotFinite {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let in_events =
            view.events.iter().filter_map(|event| Some((event.actor, of_event(&event.kind)?)));
        let in_bodies = view.bodies().filter_map(|body| Some((body.id, of_body(body, view)?)));
        let (actor, what) = in_events.chain(in_bodies).next()?;
        Some(Finding::about(actor, format!("{what} of {} is not finite", view.name(actor))))
    }

    fn finish(&mut self, view: View<'_>) -> Option<Finding> {
        self.observe(view)
    }
}

fn of_event(event: &EventKind) -> Option<String> {
    match *event {
        EventKind::Route(RouteEvent::Planned { from, to, length, cost, .. }) => {
            let is_finite =
                from.is_finite() && to.is_finite() && (length + cost.unwrap_or(0.0)).is_finite();
            (!is_finite).then(|| "the route".to_owned())
        }
        EventKind::Decision(Decision::Chose { score, .. }) => {
            (!score.is_finite()).then(|| "a score".to_owned())
        }
        _ => None,
    }
}

fn of_body(body: &ActorBody, view: View<'_>) -> Option<String> {
    let runtime = view.frame.runtime()?;
    let motion = runtime.motion(body.id).ok()?;
    if !(motion.velocity.is_finite()
        && motion.facing.is_none_or(|it| it.is_finite())
        && body.speed.is_finite())
    {
        return Some("the motion".to_owned());
    }
    if runtime.perception().of(body.id)?.tracks().iter().any(|track| !track.position().is_finite())
    {
        return Some("a track".to_owned());
    }
    let (fact, _) = runtime.agent(body.id).ok()?.facts().find(|(_, value)| match value {
        Value::Number(number) => !number.is_finite(),
        Value::Point(point) => !point.is_finite(),
        _ => false,
    })?;
    Some(format!("the fact `{fact}`"))
}
