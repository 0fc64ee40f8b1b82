use stakeout_ai::brain::{Decision, Part, PartKind};
use stakeout_ai::{EventKind, Value, Vec3};

use super::*;
use crate::judge::wording::{quoted, rounded};

pub(super) const LINT: Lint =
    (key!(never_arrives = NOTHING, "An agent chases for good, and never gets to act."), || {
        Box::<NeverArrives>::default()
    });

/// How long it may stand before a target that it sees, and run after one that is slower.
const STANDING: Time = Time::secs(8);
const RUNNING: Time = Time::secs(20);
/// Metres that count as standing still.
const STILL: f64 = 0.3;

#[derive(Clone, Default)]
struct NeverArrives(Lives<Option<Chase>>);

/// One with no call in it.
#[derive(Clone)]
struct Chase {
    began: Tick,
    /// The metres that the two had gone by then.
    gone: [f64; 2],
    /// Where the two have stood, and since when.
    stand: ([Vec3; 2], Tick),
}

impl Detector for NeverArrives {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn is_patient(&self) -> bool {
        true
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        for event in view.events {
            if let EventKind::Decision(Decision::Called { .. }) = event.kind {
                *self.0.of(event.actor) = None;
            }
        }
        view.suspects().find_map(|body| {
            let (now, chase) = (view.tick(), self.0.of(body.id));
            let chases = view.doings.of(body.id).is_some_and(|it| it.now.runs(&["chase"]));
            let quarry = (chases && body.enabled).then(|| view.quarry(body.id.slot())).flatten();
            let Some((track, other)) = quarry else { return chase.take().and(None) };
            view.wake.on(Stir::Time);
            let (places, gone) =
                ([body, other].map(ActorBody::position), [body.travelled, other.travelled]);
            let chase = chase.get_or_insert(Chase { began: now, gone, stand: (places, now) });
            if track.sensed < now || (0..2).any(|it| places[it].distance(chase.stand.0[it]) > STILL)
            {
                chase.stand = (places, now);
            }
            view.wake_after(chase.stand.1, view.ticks(STANDING));
            view.wake_after(chase.began, view.ticks(RUNNING));
            let (name, whom, apart) =
                (view.name(body.id), view.name(other.id), places[0].distance(places[1]));
            if now - chase.stand.1 == view.ticks(STANDING) {
                let cause =
                    unreachable(view, body, other).or_else(|| out_of_reach(view, body, apart))?;
                let message = format!(
                    "{name} chases {whom} for good, and never gets to it or does anything else"
                );
                let note = format!(
                    "both have stood {} m apart for {}",
                    rounded(apart, 1),
                    view.span(now - chase.stand.1)
                );
                return Some(Finding::about(body.id, message).noting([note, cause]));
            }
            let seconds = view.scenario.rate.seconds(now - chase.began);
            let (its_pace, pace) = (
                (gone[1] - chase.gone[1]) / seconds,
                view.scenario.actors[body.id.slot()].kind.speed,
            );
            let is_overdue = now - chase.began == view.ticks(RUNNING)
                && (0.5..f64::from(pace) * 0.8).contains(&its_pace);
            let cause = is_overdue.then(|| out_of_reach(view, body, apart))??;
            let message = format!("{name} runs after {whom}, who is slower, and never catches it");
            Some(Finding::about(body.id, message).noting([cause]))
        })
    }
}

fn unreachable(view: View<'_>, body: &ActorBody, other: &ActorBody) -> Option<String> {
    let request =
        view.frame.runtime()?.navigation().request(body.id, body.position(), other.position())?;
    let navigator = view.frame.runtime()?.navigation().navigator_for(body.id)?;
    let is_cut_off =
        navigator.is_walkable(other.position()) && navigator.reference_cost(&request).is_none();
    is_cut_off
        .then(|| "no route leads there; let the chase fail, and give it a `failed` edge".to_owned())
}

/// A rule that waits for the target to be nearer than it is; or that is near enough, and waits for a
/// flag that only the brain has set.
fn out_of_reach(view: View<'_>, body: &ActorBody, apart: f64) -> Option<String> {
    let agent = view.frame.agent(body.id.slot())?;
    let (brain, machines, active) =
        (agent.brain()?, agent.inspect()?.machines(), agent.active_parts());
    let transitions =
        machines.iter().flat_map(|it| &it.transitions).filter(|it| it.applies && !it.holds);
    let siblings = brain.part_ids().zip(brain.parts()).filter(|(id, part)| {
        matches!(part.kind, PartKind::Task { .. })
            && !active.contains(id)
            && part.parent.is_some_and(|it| active.contains(&it))
    });
    let rules =
        transitions.filter_map(|it| brain.part(it.part)).chain(siblings.map(|(_, part)| part));
    let terms = rules
        .filter_map(|rule| rule.condition.as_deref())
        .flat_map(|text| text.split(" and ").map(move |it| (text, it)));
    let reaches = terms.filter_map(|(whole, term)| match written::bound(term)? {
        ("target.distance", true, metres) => Some((metres, term, whole)),
        _ => None,
    });
    let (metres, term, whole) = reaches.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let is_stale = |term: &&str| {
        let (flag, wanted) = term.strip_prefix("not ").map_or((*term, true), |flag| (flag, false));
        let is_own = |part: &Part| {
            written::kind(part).is_some_and(|it| it == "set")
                && part.place.as_ref().is_some_and(|it| it.text().contains(flag))
        };
        view.frame.fact(body.id.slot(), flag.into()) == Some(Value::Flag(!wanted))
            && brain.parts().iter().any(is_own)
    };
    let is_changed = view.doings.of(body.id)?.is_changed;
    let term = if metres <= apart {
        term
    } else {
        whole.split(" and ").filter(|_| !is_changed).find(is_stale)?
    };
    Some(format!("it waits for {}", quoted(term)))
}
