//! What an agent remembers of others, and why it lost or forgot them.

use stakeout_ai::perception::{Loss, PerceptionEvent, Sensor, Track};
use stakeout_ai::{EventKind, Name};

use super::Witness;
use super::past::Topic;
use super::senses::{inability, missed, word};
use crate::judge::wording::rounded;
use crate::text::Point;

/// The tracks that a line each is given to.
const MOST_TRACKS: usize = 6;

impl Witness<'_> {
    /// What the agent remembers of the other actor, or why it remembers nothing.
    pub(super) fn memory(self, actor: usize, other: usize, sense: Option<Name>) -> Vec<String> {
        let scene = self.scene;
        let track =
            scene.frame.percepts(actor).zip(scene.id(other)).and_then(|(it, who)| it.track(who));
        let (mut lines, is_current) = match track {
            Some(track) => (vec![self.track(actor, track)], track.sensed() == scene.tick()),
            None => (self.recalled(actor, Topic::Forgot(other)), false),
        };
        if !is_current || sense.is_some() {
            lines.extend(self.sensing(actor, other, sense));
        }
        lines
    }

    fn track(self, actor: usize, track: &Track) -> String {
        let (scene, who) = (self.scene, track.who());
        let sensors = scene.scenario().actors[actor].kind.profile.sensors.iter();
        let mut holds: Vec<_> = sensors
            .map(|sensor| (sensor.name, format!("{} (`memory` {})", sensor.name, sensor.memory)))
            .chain([(Sensor::SHARED.into(), "a teammate's word".to_owned())])
            .filter(|(sense, _)| {
                scene.frame.percepts(actor).is_some_and(|it| it.knows_by(who, *sense))
            })
            .map(|(_, words)| words)
            .collect();
        holds.dedup();
        let when = match scene.tick() - track.sensed() {
            0 => "is sensed".to_owned(),
            age => format!("was last sensed {} ago", scene.span(age)),
        };
        format!(
            "{} {when} at {}, and is held by {}",
            scene.name(who.slot()),
            Point(track.position()),
            holds.join(" and ")
        )
    }

    /// What the choice of target has to go by.
    pub(super) fn tracks(self, actor: usize) -> Vec<String> {
        let scene = self.scene;
        let Some(percepts) = scene.frame.percepts(actor) else { return Vec::new() };
        let line = |track: &Track| {
            let attitude = percepts.attitude(track.who()).map_or("gone", word);
            let seen = match track.is_seen() {
                true => "seen".to_owned(),
                false if track.sensed() == scene.tick() => "sensed now".to_owned(),
                false => format!("last sensed {} ago", scene.span(scene.tick() - track.sensed())),
            };
            let (metres, priority) = (
                rounded(percepts.pose().position().distance(track.position()), 1),
                track.priority(),
            );
            format!(
                "it knows of {}: {attitude}, {seen}, {metres} m away, priority {priority}",
                scene.name(track.who().slot())
            )
        };
        let rated =
            |track| [line(track)].into_iter().chain(super::indented(self.rating(actor, track)));
        let mut lines: Vec<_> =
            percepts.tracks().iter().take(MOST_TRACKS).flat_map(rated).collect();
        match percepts.tracks().len() {
            0 => lines.push(
                inability(scene, actor)
                    .unwrap_or_else(|| format!("{} knows of nobody", scene.name(actor))),
            ),
            count if count > MOST_TRACKS => {
                lines.push(format!("and of {} more", count - MOST_TRACKS))
            }
            _ => {}
        }
        lines
    }

    /// The latest time that the agent lost or forgot an actor.
    pub(super) fn recalled(self, actor: usize, topic: Topic) -> Vec<String> {
        let scene = self.scene;
        let (tick, verb, who, cause) = match self.past.latest(actor, topic) {
            Some((tick, EventKind::Perception(PerceptionEvent::Lost { who, cause, .. }))) => {
                (tick, "lost", who, cause)
            }
            Some((tick, EventKind::Perception(PerceptionEvent::Forgot { who, cause, .. }))) => {
                (tick, "forgot", who, cause)
            }
            _ => return Vec::new(),
        };
        let cause = match cause {
            Loss::Missed(miss) => missed(scene, miss, None),
            Loss::Stale => "its last look was no longer `fresh`".to_owned(),
            Loss::Faded => "the sense's `memory` ran out".to_owned(),
            Loss::Despawned => "that actor despawned".to_owned(),
            Loss::Evicted => "its track slot was needed for another".to_owned(),
            Loss::Disabled => "it was disabled".to_owned(),
            _ => "it was told to `forget`".to_owned(),
        };
        if tick == scene.tick() {
            return vec![cause];
        }
        vec![format!(
            "{} {verb} {} at {}: {cause}",
            scene.name(actor),
            scene.name(who.slot()),
            scene.instant(tick)
        )]
    }
}
