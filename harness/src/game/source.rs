//! Another AI's run, as its observers read it.

use stakeout_ai::geometry::Walls;
use stakeout_ai::navigation::Status;
use stakeout_ai::{ActorId, Event, Name, Runtime, Tick, Value, Vec3};

use super::cast::Cast;
use super::mind::{Mind, Reports};
use crate::body::ActorBody;
use crate::driver::{Fault, Source};
use crate::frame::{Frame, Performed, Track};
use crate::scenario::Scenario;

/// Where a game's lines come from.
pub(super) trait Feed {
    /// Applies those of a tick, in which the script has had its turn.
    fn advance(&mut self, cast: &mut Cast<'_>, now: Tick) -> Result<(), Fault>;
}

pub(super) struct Reported<'s, F> {
    pub(super) cast: Cast<'s>,
    pub(super) feed: F,
}

impl<F: Feed> Source for Reported<'_, F> {
    fn step(&mut self, now: Tick, due: &[usize]) -> Result<(), Fault> {
        self.cast.begin(now, due)?;
        self.feed.advance(&mut self.cast, now)?;
        self.cast.end();
        Ok(())
    }

    fn digest(&self) -> u64 {
        self.cast.stage.digest()
    }
}

impl<F> Reported<'_, F> {
    fn mind(&self, actor: usize) -> &Mind {
        &self.cast.reports.minds[actor]
    }

    /// A fact names an actor through all its lives.
    fn living(&self, value: Value) -> Value {
        if let Value::Actor(id) = value { self.cast.stage.id(id.slot()).into() } else { value }
    }

    fn current(&self, track: &Track) -> Track {
        match self.cast.stage.bodies[track.who.slot()].as_ref().filter(|_| track.is_seen) {
            Some(body) => {
                Track { position: body.position(), sensed: self.cast.stage.tick, ..*track }
            }
            None => *track,
        }
    }
}

impl<F> Frame for Reported<'_, F> {
    fn scenario(&self) -> &Scenario {
        self.cast.stage.scenario()
    }

    fn tick(&self) -> Tick {
        self.cast.stage.tick
    }

    fn walls(&self) -> &Walls {
        &self.cast.stage.walls
    }

    fn bodies(&self) -> &[Option<ActorBody>] {
        &self.cast.stage.bodies
    }

    fn state(&self, actor: usize) -> Option<(Name, Tick)> {
        self.mind(actor).state.map(|(state, since)| (state, self.tick() - since))
    }

    fn is_active(&self, actor: usize, name: Name) -> bool {
        let mind = self.mind(actor);
        mind.state.is_some_and(|(state, _)| state == name) || mind.tasks.contains(&name)
    }

    fn tasks(&self, actor: usize) -> Vec<(usize, String)> {
        self.mind(actor).tasks.iter().map(|task| (0, task.to_string())).collect()
    }

    fn fact(&self, actor: usize, name: Name) -> Option<Value> {
        let reported = self.mind(actor).facts.get(&name).map(|(value, _)| self.living(*value));
        reported.or_else(|| self.cast.stage.fact(actor, name))
    }

    fn facts(&self, actor: usize) -> Vec<(Name, Value)> {
        let (mut facts, reported) = (self.cast.stage.facts(actor), &self.mind(actor).facts);
        facts.retain(|(name, _)| !reported.contains_key(name));
        facts.extend(reported.iter().map(|(name, (value, _))| (*name, self.living(*value))));
        facts
    }

    fn nth_track(&self, actor: usize, index: usize) -> Option<Track> {
        self.mind(actor).tracks.get(index).map(|track| self.current(track))
    }

    fn track(&self, actor: usize, other: ActorId) -> Option<Track> {
        let index = self.mind(actor).tracks.binary_search_by_key(&other.slot(), |it| it.who.slot());
        self.nth_track(actor, index.ok()?)
    }

    fn target(&self, actor: usize) -> Option<ActorId> {
        self.mind(actor).target
    }

    fn journey(&self, actor: usize) -> (Status, Option<&[Vec3]>) {
        match &self.mind(actor).goal {
            Some(goal) => (Status::Moving, Some(std::slice::from_ref(goal))),
            None => self.cast.stage.journey(actor),
        }
    }

    fn actions(&self) -> &[Performed] {
        &self.cast.stage.actions
    }

    fn events(&self) -> &[Event] {
        &self.cast.events
    }

    fn model(&self) -> Option<&Runtime> {
        Some(&self.cast.stage.runtime)
    }

    fn reports(&self) -> Option<&Reports> {
        Some(&self.cast.reports)
    }
}
