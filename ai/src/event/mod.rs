//! What happened in a tick.

pub(crate) mod decision;
mod reported;

use serde::{Deserialize, Serialize};

use crate::base::Bounded;
use crate::navigation::RouteEvent;
use crate::perception::PerceptionEvent;
use crate::{ActorId, Vec3};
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
    /// An event of another AI's, by its name. The runtime has none.
    #[doc(hidden)]
    Reported(crate::Name),
}

/// The last tick's events, and after them those that the host's calls have caused since. Those
/// count as the next tick's.
#[derive(Debug, Default)]
pub(crate) struct Log {
    /// The first `len` count. The rest are left over from busier ticks, since writing over an
    /// event is quicker than adding one.
    events: Bounded<Event>,
    len: usize,
    published: usize,
    /// How many one tick may add.
    room: usize,
    lost: u64,
}

impl Log {
    #[inline(always)]
    pub(crate) fn push(&mut self, actor: ActorId, kind: EventKind) {
        self.push_with(actor, || kind);
    }

    /// As [`push`](Self::push), but the event is made in its place and not copied there.
    #[inline(always)]
    pub(crate) fn push_with(&mut self, actor: ActorId, kind: impl FnOnce() -> EventKind) {
        let len = self.len;
        let event = match self.events.get_mut(len) {
            Some(event) => event,
            None => match self.extend() {
                Some(event) => event,
                None => return,
            },
        };
        *event = Event { actor, kind: kind() };
        self.len = len + 1;
    }

    /// A place for one more event than any tick has had, unless there is no room.
    #[cold]
    #[inline(never)]
    fn extend(&mut self) -> Option<&mut Event> {
        let kind = EventKind::Route(RouteEvent::Arrived { at: Vec3::ZERO });
        if !self.events.push(Event { actor: ActorId::new(0, 0), kind }) {
            self.lost += 1;
            return None;
        }
        self.events.last_mut()
    }

    /// Sets how many events one tick may add. It may allocate.
    pub(crate) fn set_room(&mut self, room: usize) {
        self.room = room;
        self.renew_room();
    }

    /// Call it before and after anything that pushes between ticks. It may allocate.
    pub(crate) fn renew_room(&mut self) {
        self.events.grow_to(self.len + self.room);
    }

    /// Drops the last tick's events.
    #[inline]
    pub(crate) fn open(&mut self) {
        if self.published < self.len {
            self.events.copy_within(self.published..self.len, 0);
        }
        self.len -= std::mem::take(&mut self.published);
    }

    pub(crate) fn publish(&mut self) {
        self.published = self.len;
    }

    #[inline]
    pub(crate) fn published(&self) -> &[Event] {
        &self.events[..self.published]
    }

    pub(crate) fn unpublished(&self) -> &[Event] {
        &self.events[self.published..self.len]
    }

    pub(crate) fn lost(&self) -> u64 {
        self.lost
    }

    /// Adds an event outside a tick, however many there are. It may allocate.
    pub(crate) fn push_between_ticks(&mut self, actor: ActorId, kind: EventKind) {
        self.events.grow_to(self.len + 1 + self.room);
        self.push(actor, kind);
    }

    /// Becomes a log as it stood between two ticks, less what that had published.
    pub(crate) fn go_back_to(&mut self, unpublished: &[Event], lost: u64) {
        (self.len, self.published, self.lost) = (0, 0, lost);
        unpublished.iter().for_each(|event| self.push_between_ticks(event.actor, event.kind));
    }
}
