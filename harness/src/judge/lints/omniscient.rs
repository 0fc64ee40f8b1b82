use std::collections::BTreeSet;

use stakeout_ai::perception::{Loss, PerceptionEvent, Percepts, Sensor};
use stakeout_ai::{EventKind, Time, Vec3};

use super::*;
use crate::text::Point;

pub(super) const LINT: Lint =
    (key!(omniscient = NOTHING, "A remembered position changes with no stimulus."), || {
        Box::<Omniscient>::default()
    });

#[derive(Clone, Default)]
struct Omniscient {
    /// Each agent's tracks in the tick before, in order: whose, where, and when it was sensed.
    remembered: Lives<Vec<(ActorId, Vec3, Tick)>>,
    /// Those whom an agent that shares has just sensed, and so may tell of in the next tick.
    told: BTreeSet<ActorId>,
}

impl Detector for Omniscient {
    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let (handed, told) = (handed(view), std::mem::take(&mut self.told));
        // A brain may drop a track in the tick in which it was sensed, and it is shared all the same.
        self.told.extend(view.events.iter().filter_map(|event| match event.kind {
            EventKind::Perception(PerceptionEvent::Forgot {
                who, cause: Loss::Dropped, ..
            }) => Some(who),
            _ => None,
        }));
        view.bodies().find_map(|body| {
            let percepts = view.frame.percepts(body.id.slot())?;
            let (remembered, shares) = (
                self.remembered.of(body.id),
                view.scenario.actors[body.id.slot()].kind.profile.share,
            );
            let is_sensed = |who: ActorId| {
                has_found(&percepts, who) || handed.contains(&(body.id.slot(), who.slot()))
            };
            let is_told =
                |who| percepts.knows_by(who, Sensor::SHARED.into()) && told.contains(&who);
            let finding = percepts.tracks().iter().find_map(|track| {
                let (who, now) = (track.who(), track.position());
                let (_, before, sensed) =
                    remembered[remembered.binary_search_by_key(&who, |it| it.0).ok()?];
                // Awareness may fill between two looks, and then passes on what the last one found.
                // That outranks a noise or a teammate's word from the same tick.
                let is_live = || view.frame.body(who.slot()).is_some_and(|it| it.position() == now);
                let has_filled = || {
                    track.is_seen()
                        && (sensed + u64::from(is_live())..view.tick()).contains(&track.sensed())
                        && percepts.sensors().any(|it| it.sensor.notice != Time::ZERO)
                };
                (before != now && !is_sensed(who) && !is_told(who) && !has_filled()).then(|| {
                    let (name, whom) = (view.name(body.id), view.name(who));
                    Finding::about(
                        body.id,
                        format!("{name} learnt where {whom} is, and sensed nothing"),
                    )
                    .noting([format!(
                        "its track moved from {} to {}",
                        Point(before),
                        Point(now)
                    )])
                })
            });
            remembered.clear();
            remembered.extend(
                percepts
                    .tracks()
                    .iter()
                    .map(|track| (track.who(), track.position(), track.sensed())),
            );
            let passed_on =
                remembered.iter().filter(|(who, ..)| shares.is_some() && is_sensed(*who));
            self.told.extend(passed_on.map(|(who, ..)| *who));
            finding
        })
    }
}

/// Whether a sense that looks for actors has this one now.
fn has_found(percepts: &Percepts<'_>, who: ActorId) -> bool {
    let looks = |sensor: &&Sensor| sensor.name != Sensor::SIGHT && !sensor.sense().senses_noises();
    let mut others = percepts.sensors().map(|status| status.sensor).filter(looks);
    percepts.sees_now(who) || others.any(|sensor| percepts.senses(who, sensor.name))
}

/// Each agent, and an actor that it came to see, heard or was handed a stimulus by in this tick.
fn handed(view: View<'_>) -> BTreeSet<(usize, usize)> {
    let heard = view.events.iter().filter_map(|event| match event.kind {
        EventKind::Perception(PerceptionEvent::Heard { noise, .. }) => {
            Some((event.actor.slot(), noise.source?.slot()))
        }
        // Awareness may reach 1 between two looks.
        EventKind::Perception(PerceptionEvent::Noticed { who, sense, .. })
            if sense == Sensor::SIGHT =>
        {
            Some((event.actor.slot(), who.slot()))
        }
        _ => None,
    });
    let stimuli = view.frame.effects().filter_map(|effect| match *effect {
        Effect::Stimulus { to, by, .. } => Some((to, by)),
        _ => None,
    });
    // Most ticks have none, and `collect` would sort them all the same.
    let mut handed = BTreeSet::new();
    handed.extend(heard.chain(stimuli));
    handed
}
