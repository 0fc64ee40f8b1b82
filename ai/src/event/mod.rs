//! What happened in a tick.

pub(crate) mod decision;

use serde::{Deserialize, Serialize};

use crate::ActorId;
use crate::base::Bounded;
use crate::navigation::RouteEvent;
use crate::perception::PerceptionEvent;
use decision::Decision;

/// Something that happened to an agent, with its cause.
///
/// ```
/// use stakeout_ai::geometry::Walls;
/// use stakeout_ai::perception::{Hearing, Noise, PerceptionEvent, Sensor};
/// use stakeout_ai::{ActorType, EventKind, Pose, Runtime, Settings};
///
/// let mut runtime = Runtime::new(Settings::default());
/// let listener = ActorType::default().with_sensor(Sensor::hearing(20.0, Hearing::default()));
/// let guard = runtime.spawn("guard", &listener, Pose::default())?;
/// runtime.make_noise(Noise::new([3.0, 4.0], 10.0, "bang"))?;
/// runtime.tick(1, &mut Walls::default());
///
/// let heard = runtime.events().iter().find_map(|event| match event.kind {
///     EventKind::Perception(PerceptionEvent::Heard { noise, .. }) => Some((event.actor, noise.category)),
///     _ => None,
/// });
/// assert_eq!(heard, Some((guard, "bang".into())));
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// Whom it happened to.
    pub actor: ActorId,
    /// What happened.
    pub kind: EventKind,
}

/// What an [`Event`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// Its senses and memory.
    Perception(PerceptionEvent),
    /// Its brain.
    Decision(Decision),
    /// Its routes.
    Route(RouteEvent),
}

/// The last tick's events, and after them those that the host's calls have caused since. Those
/// count as the next tick's.
#[derive(Debug, Default)]
pub(crate) struct Log {
    events: Bounded<Event>,
    published: usize,
    /// How many one tick may add.
    room: usize,
    lost: u64,
}

impl Log {
    #[inline(always)]
    pub(crate) fn push(&mut self, actor: ActorId, kind: EventKind) {
        if !self.events.push(Event { actor, kind }) {
            self.lose();
        }
    }

    /// Adds a copy of an event, for this actor.
    #[inline(always)]
    pub(crate) fn push_like(&mut self, actor: ActorId, event: &Event) {
        match self.events.push_copy(event) {
            Some(copy) => copy.actor = actor,
            None => self.lose(),
        }
    }

    #[cold]
    fn lose(&mut self) {
        self.lost += 1;
    }

    /// Sets how many events one tick may add. It may allocate.
    pub(crate) fn set_room(&mut self, room: usize) {
        self.room = room;
        self.renew_room();
    }

    /// Call it before and after anything that pushes between ticks. It may allocate.
    pub(crate) fn renew_room(&mut self) {
        self.events.grow_to(self.events.len() + self.room);
    }

    /// Drops the last tick's events.
    pub(crate) fn open(&mut self) {
        self.events.remove_first(std::mem::take(&mut self.published));
    }

    pub(crate) fn publish(&mut self) {
        self.published = self.events.len();
    }

    pub(crate) fn published(&self) -> &[Event] {
        &self.events[..self.published]
    }

    pub(crate) fn unpublished(&self) -> &[Event] {
        &self.events[self.published..]
    }

    pub(crate) fn lost(&self) -> u64 {
        self.lost
    }

    /// A log as it stood between two ticks, less what it had published.
    pub(crate) fn restored(unpublished: &[Event], lost: u64) -> Self {
        let mut log = Self { events: Bounded::new(unpublished.len()), published: 0, room: 0, lost };
        unpublished.iter().for_each(|event| log.push(event.actor, event.kind));
        log
    }
}
