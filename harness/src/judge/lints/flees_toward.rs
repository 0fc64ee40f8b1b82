use stakeout_ai::Vec3;

use super::doing::{Doing, has_word};
use super::*;
use crate::judge::wording::rounded;

pub(super) const LINT: Lint =
    (key!(flees_toward = NOTHING, "A flight leads toward the threat."), || {
        Box::<FleesToward>::default()
    });

/// What the name of a state or a task has in it, if it is a flight.
pub(super) const FLIGHTS: [&str; 7] =
    ["flee", "retreat", "escape", "run_away", "withdraw", "fall_back", "panic"];
/// Metres that it must close by, and that it must come within.
const CLOSES: f64 = 1.5;
const WITHIN: f64 = 2.0;

/// Where each fleeing agent knew the threat to be, and how far away that was.
#[derive(Clone, Default)]
struct FleesToward(Lives<Option<(Vec3, f64)>>, Lives<bool>);

impl Detector for FleesToward {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        view.suspects().find_map(|body| {
            let (agent, flight) = (view.doings.of(body.id)?, self.0.of(body.id));
            let flees = self.1.of(body.id);
            // The answer stands while it does the same with the same brain, and was watched throughout.
            if agent.since == view.tick()
                || !view.allowed.is_empty()
                || !view.frame.actions().is_empty()
            {
                *flees = is_a_flight(view, body.id, &agent.now);
            }
            if *flees || !view.allowed.is_empty() {
                view.wake.on(Stir::Time);
            }
            let threat = flees.then(|| view.quarry(body.id.slot())).flatten();
            let Some((track, other)) = threat else { return flight.take().and(None) };
            flight.take_if(|(at, _)| at.distance(other.position()) > 1.0 || body.sweep.is_none());
            let apart = body.position().distance(other.position());
            let is_known = track.position.distance(other.position()) <= 1.0;
            let (_, before) =
                *flight.get_or_insert((other.position(), if is_known { apart } else { 0.0 }));
            (apart < WITHIN && before - apart > CLOSES).then(|| {
                let (name, whom, doing) =
                    (view.name(body.id), view.name(other.id), agent.now.words());
                let note = format!(
                    "{doing}, it has gone from {} m away to {} m",
                    rounded(before, 1),
                    rounded(apart, 1)
                );
                Finding::about(body.id, format!("{name} flees straight at {whom}")).noting([note])
            })
        })
    }
}

/// The runtime's own flight from the target passes it only where there is no other way out.
fn is_a_flight(view: View<'_>, id: ActorId, doing: &Doing) -> bool {
    let is_named = |name| has_word(name, &FLIGHTS);
    let Some(brain) = view.frame.brain(id.slot()) else { return doing.is_called(&FLIGHTS) };
    doing.tasks.iter().filter_map(|(kind, part)| Some((kind, (*part)?))).any(|(kind, part)| {
        let text = brain.part(part).and_then(|it| it.place.as_ref()).map_or("", |it| it.text());
        match kind.as_str() {
            "flee" => !text.is_empty() && !text.contains("target"),
            _ => written::lineage(brain, part).filter_map(|(_, it)| it.name).any(is_named),
        }
    })
}
