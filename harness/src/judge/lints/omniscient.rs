use stakeout_ai::perception::{Loss, PerceptionEvent, Percepts, Sensor};
use stakeout_ai::{EventKind, Time};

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
    told: Vec<ActorId>,
}

impl Detector for Omniscient {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let (handed, mut told) = (handed(view), std::mem::take(&mut self.told));
        told.sort_unstable();
        // A brain may drop a track in the tick in which it was sensed, and it is shared all the same.
        self.told.extend(view.events.iter().filter_map(|event| match event.kind {
            EventKind::Perception(PerceptionEvent::Forgot {
                who, cause: Loss::Dropped, ..
            }) => Some(who),
            _ => None,
        }));
        if !self.told.is_empty() {
            view.wake.on(Stir::Time);
        }
        view.bodies().find_map(|body| {
            let (percepts, remembered) = (view.percepts(body.id)?, self.remembered.of(body.id));
            if percepts.tracks().is_empty() {
                remembered.clear();
                return None;
            }
            let shares = view.scenario.actors[body.id.slot()].kind.profile.share;
            let is_sensed = |who: ActorId| {
                has_found(&percepts, who)
                    || handed.binary_search(&(body.id.slot(), who.slot())).is_ok()
            };
            let is_told = |who| {
                percepts.knows_by(who, Sensor::SHARED.into()) && told.binary_search(&who).is_ok()
            };
            let finding = percepts.tracks().iter().find_map(|track| {
                let (who, now) = (track.who(), track.position());
                let is_live = view.body(who.slot()).is_some_and(|it| it.position() == now);
                view.wake.on(if is_live && shares.is_none() { Stir::Motion } else { Stir::Time });
                let (_, before, sensed) =
                    remembered[remembered.binary_search_by_key(&who, |it| it.0).ok()?];
                // Awareness may fill between two looks, and then passes on what the last one found.
                // That outranks a noise or a teammate's word from the same tick.
                let has_filled = || {
                    track.is_seen()
                        && (sensed + u64::from(is_live)..view.tick()).contains(&track.sensed())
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

/// Each agent, and an actor that it came to see, heard or was handed a stimulus by in this tick, in order.
fn handed(view: View<'_>) -> Vec<(usize, usize)> {
    if view.stir < Stir::News {
        return Vec::new();
    }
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
    let mut handed = Vec::from_iter(heard.chain(stimuli));
    handed.sort_unstable();
    handed
}
