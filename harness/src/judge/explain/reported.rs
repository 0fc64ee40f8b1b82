//! What can be said of another AI: what it reported and since when, and what the scenario's
//! geometry makes of that.

use stakeout_ai::perception::Sensor;

use super::Witness;
use super::senses::{describe, looks};
use crate::game::{Field, Mind};
use crate::judge::wording::rounded;
use crate::scenario::expect::{Property, Term};
use crate::text::Point;

/// The actors that a line lists.
const MOST_NAMES: usize = 6;

impl Witness<'_> {
    /// Why a word about an actor has its value, if that comes from a game's reports.
    pub(super) fn as_reported(
        self,
        term: &Term,
        actor: usize,
        other: Option<usize>,
    ) -> Option<Vec<String>> {
        use Property as P;
        let (scene, mind) = (self.scene, &self.scene.frame.reports()?.minds[actor]);
        Some(match (term, other) {
            (_, Some(other)) => self.sighting(mind, actor, other),
            (&Term::Property(P::Fact(fact)), _) => Vec::from_iter(
                mind.facts
                    .get(&fact)
                    .map(|(_, since)| format!("it has been so since {}", scene.instant(*since))),
            ),
            (
                Term::Property(P::State | P::TimeInState | P::Active(_) | P::Target | P::Tracks),
                _,
            )
            | (Term::Event(_), _) => self.doings(actor),
            _ => return None,
        })
    }

    /// What an actor is doing, and as much of why as is known.
    pub(super) fn doings(self, actor: usize) -> Vec<String> {
        let (scene, frame) = (self.scene, self.scene.frame);
        let Some(reports) = frame.reports() else { return self.decisions(actor) };
        let (mind, record) = (&reports.minds[actor], &reports.records[actor]);
        let name = scene.name(actor);
        let heading = match (mind.state, mind.state_before) {
            (Some((state, since)), before) => {
                let from = before.map(|it| format!(" from `{it}`")).unwrap_or_default();
                format!("{name} entered `{state}`{from} at {}", scene.instant(since))
            }
            _ => format!("the game reports no state for {name}"),
        };
        let list = |mut names: Vec<String>, none: &str| {
            if names.len() > MOST_NAMES {
                names.splice(MOST_NAMES.., ["…".to_owned()]);
            }
            if names.is_empty() { none.to_owned() } else { names.join(", ") }
        };
        let tracked = |is_seen| {
            let tracks = frame.tracks(actor).filter(|track| track.is_seen == is_seen);
            list(tracks.map(|track| scene.name(track.who.slot()).to_string()).collect(), "nobody")
        };
        let tasks = list(mind.tasks.iter().map(|task| format!("`{task}`")).collect(), "no task");
        let target = mind.target.map_or("nobody", |target| scene.name(target.slot()).as_str());
        let goal = mind.goal.map_or("nowhere".to_owned(), |goal| Point(goal).to_string());
        let lines = [
            (Field::Tasks, format!("it is running {tasks}")),
            (Field::Sees, format!("it sees {}", tracked(true))),
            (Field::Knows, format!("out of sight, it knows of {}", tracked(false))),
            (Field::Target, format!("it targets {target}")),
            (Field::Goal, format!("it is bound for {goal}")),
        ];
        let lines = lines.into_iter().filter(|(field, _)| record.has(*field));
        [heading].into_iter().chain(lines.map(|(_, line)| line)).collect()
    }

    fn sighting(self, mind: &Mind, actor: usize, other: usize) -> Vec<String> {
        let scene = self.scene;
        let (name, whom) = (scene.name(actor), scene.name(other));
        let track = scene.id(other).and_then(|other| scene.frame.track(actor, other));
        let said = match (track, mind.sight_changed.get(&other).map(|it| scene.instant(*it))) {
            (Some(track), Some(since)) if track.is_seen => format!("has seen {whom} since {since}"),
            (Some(_), Some(since)) => format!("lost {whom} at {since}, and still knows of it"),
            (Some(_), None) => format!("knows of {whom}, and has not seen it"),
            (None, Some(since)) => format!("lost {whom} at {since}"),
            (None, None) => format!("has not seen {whom}"),
        };
        let mut lines = vec![format!("the game reports that {name} {said}")];
        let looks = looks(scene, actor, other, Some(Sensor::SIGHT.into()));
        lines.extend(
            looks.iter().map(|it| format!("by the scenario's `sight`: {}", describe(scene, it))),
        );
        if let Some((one, other)) =
            scene.body(actor).zip(scene.body(other)).filter(|_| looks.is_empty())
        {
            let (here, there) = (one.position(), other.position());
            let metres = rounded(here.distance(there), 1);
            lines.push(format!(
                "they are {metres} m apart, at {} and {}",
                Point(here),
                Point(there)
            ));
        }
        lines
    }
}
