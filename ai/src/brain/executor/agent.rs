//! What the runtime keeps of an actor, beside what its services and its instance do.

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::call::{CallState, RouteCall};
use super::reaches::Reaches;
use super::sensed::Sensed;
use super::turning::Gaze;
use super::{Facts, Status};
use crate::base::{Bounded, Random};
use crate::brain::definition::{Definition, NodeId};
use crate::brain::{Brain, Entry, PartId, Reason};
use crate::geometry::lanes::prefetch;
use crate::{Name, Pose, Tick, Vec3};

/// How many of an agent's latest transitions are kept.
const HISTORY: usize = 16;

/// What every tick reads comes first, to share cache lines.
#[derive(Debug, Serialize, Deserialize, Educe)]
#[educe(Clone)]
#[repr(C, align(64))]
pub(crate) struct Agent {
    pub(crate) pose: Pose,
    pub(crate) travelled: f64,
    /// The last tick after which it moved, and what it had travelled until then.
    pub(crate) set_off: (Tick, f64),
    pub(crate) enabled: bool,
    /// Degrees a second.
    pub(crate) turn_rate: f32,
    pub(crate) driver: Driver,
    pub(in crate::brain) gaze: Option<(NodeId, Gaze)>,
    pub(crate) key: String,
    /// The fingerprint of its type.
    pub(crate) kind: u64,
    pub(crate) overridden: Overridden,
    pub(crate) facts: Facts,
    pub(crate) home: Vec3,
    pub(crate) patrol: Box<[Vec3]>,
    /// The patrol point that it is heading for.
    pub(crate) next_post: usize,
    pub(crate) can: Box<[Name]>,
    pub(crate) random: Random,
    /// The top machine's state, and the tick at which it was entered.
    pub(crate) state: Option<(Name, Tick)>,
    pub(crate) last_failure: Option<Reason>,
    /// Oldest first.
    pub(crate) history: Bounded<(Tick, Entry)>,
    /// For each machine, why its state's task failed, until its `failed` edge is taken.
    pub(super) failures: Box<[Reason]>,
    /// For each of the brain's calls, how it stands if it is running.
    pub(in crate::brain) calls: Box<[Option<CallState>]>,
    /// For each of them, what the game's task keeps with it.
    pub(in crate::brain) kept: Box<[Bounded<u8>]>,
    /// The tasks that a restore has left for the next decision.
    pub(super) unstarted: Vec<(NodeId, Status)>,
    pub(crate) route_call: Option<RouteCall>,
    pub(crate) calls_made: u64,
    /// The `query` task whose request is pending.
    pub(in crate::brain) asker: Option<NodeId>,
    pub(crate) sensed: Sensed,
    /// The last tick in which its brain decided on a new noise.
    pub(crate) heard_at: Option<Tick>,
    /// While something that scores only now and then does so, the tick in which it last did.
    pub(super) looks_back: Option<Tick>,
    /// Whether the brain's own `targeting` last chose somebody.
    pub(crate) had_target: bool,
    /// Where the half-noticed actor was, and the tick in which that is forgotten.
    pub(crate) suspect: Option<(Vec3, Tick)>,
    /// The task with whose end its claim ends.
    pub(in crate::brain) claimant: Option<PartId>,
    pub(in crate::brain) reaches: Reaches,
    /// Its radius, if it blocks sight.
    pub(crate) screen: Option<f32>,
}

/// The settings of its type that the game has replaced. A patch to the type leaves those alone.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Overridden {
    pub(crate) speed: bool,
    pub(crate) priority: bool,
    pub(crate) team: bool,
    pub(crate) groups: bool,
    pub(crate) eye: bool,
    pub(crate) squad: bool,
}

/// Who gives the orders that move an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Driver {
    Nobody,
    Task(NodeId),
    /// The host, through `Runtime::walk`.
    Walk,
}

impl Agent {
    pub(crate) fn new(
        key: &str,
        pose: Pose,
        facts: Facts,
        random: Random,
        brain: Option<&Brain>,
        track_slots: usize,
    ) -> Self {
        let count = |of: fn(&Definition) -> usize| brain.map_or(0, |brain| of(&brain.0));
        let kept = brain.map_or(&[][..], |brain| &brain.0.calls);
        let (machines, calls) = (count(|it| it.machines), kept.len());
        Self {
            key: key.into(),
            kind: 0,
            overridden: Overridden::default(),
            pose,
            travelled: 0.0,
            enabled: true,
            turn_rate: 0.0,
            driver: Driver::Nobody,
            gaze: None,
            facts,
            home: pose.position(),
            patrol: Box::default(),
            next_post: 0,
            can: Box::default(),
            random,
            state: None,
            last_failure: None,
            history: Bounded::new(if machines + calls > 0 { HISTORY } else { 0 }),
            failures: vec![Reason::Final; machines].into(),
            calls: vec![None; calls].into(),
            kept: kept.iter().map(|bytes| Bounded::new(*bytes)).collect(),
            unstarted: Vec::new(),
            route_call: None,
            calls_made: 0,
            asker: None,
            sensed: Sensed::new(track_slots, count(|it| it.sensed_facts.len())),
            heard_at: None,
            looks_back: None,
            had_target: false,
            suspect: None,
            claimant: None,
            reaches: Reaches::new(count(|it| it.reaches.len()) * (track_slots + 1)),
            set_off: (Tick::MAX, 0.0),
            screen: None,
        }
    }

    /// Asks the cache for what every tick reads.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        prefetch(&self.pose);
        prefetch(&self.gaze);
    }

    /// What stands in an empty slot.
    pub(crate) fn nobody() -> Self {
        Self::new("", Pose::default(), Facts::default(), Random::new(0, ""), None, 0)
    }

    /// Whether it has the room that this brain's tasks take for granted.
    pub(super) fn suits(&self, brain: &Definition) -> bool {
        self.failures.len() == brain.machines
            && [self.calls.len(), self.kept.len()] == [brain.calls.len(); 2]
            && self.facts.len() >= brain.facts.len()
            && self.next_post < self.patrol.len().max(1)
            && !matches!(self.driver, Driver::Task(task) if task >= brain.nodes.len())
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.asker.is_some()
    }

    pub(super) fn remember(&mut self, now: Tick, entry: Entry) {
        if self.history.is_full() && !self.history.is_empty() {
            self.history.remove(0);
        }
        let _ = self.history.push((now, entry));
        if entry.top {
            self.state = Some((entry.state, now));
        }
    }
}
