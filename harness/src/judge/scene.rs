//! A run at one tick, as expressions see it.

use stakeout_ai::brain::Decision;
use stakeout_ai::navigation::{Navigation, RouteEvent};
use stakeout_ai::{ActorId, EventKind, Name, Tick, Value, Vec3, Work};

use super::Memory;
use crate::body::ActorBody;
use crate::frame::Frame;
use crate::scenario::Scenario;
use crate::scenario::expect::Subexpression;

/// The tick that was just run, and whom `it` stands for. An actor is its index in the scenario.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub(super) frame: &'a dyn Frame,
    pub(super) memory: &'a Memory<'a>,
    its: Its,
}

/// Whom `it` and `other` stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Its {
    pub(super) it: Option<u32>,
    pub(super) other: Option<u32>,
}

impl Its {
    pub(super) fn pair(it: usize, other: usize) -> Self {
        Self { it: Some(it as u32), other: Some(other as u32) }
    }

    pub(super) fn actors(self) -> impl Iterator<Item = usize> {
        self.it.into_iter().chain(self.other).map(|actor| actor as usize)
    }
}

impl From<Option<usize>> for Its {
    fn from(it: Option<usize>) -> Self {
        Self { it: it.map(|it| it as u32), other: None }
    }
}

impl<'a> Scene<'a> {
    #[inline]
    pub(crate) fn new(frame: &'a dyn Frame, memory: &'a Memory<'a>) -> Self {
        Self { frame, memory, its: Its::default() }
    }

    #[inline]
    pub(crate) fn with(self, its: impl Into<Its>) -> Self {
        Self { its: its.into(), ..self }
    }

    pub(super) fn it(self) -> Option<usize> {
        self.its.it.map(|it| it as usize)
    }

    pub(super) fn other(self) -> Option<usize> {
        self.its.other.map(|other| other as usize)
    }

    pub(super) fn its(self) -> Its {
        self.its
    }

    #[inline]
    pub(super) fn tick(self) -> Tick {
        self.memory.now.0
    }

    #[inline]
    pub(super) fn has_events(self) -> bool {
        self.memory.now.1
    }

    #[inline]
    pub(super) fn scenario(self) -> &'a Scenario {
        self.frame.scenario()
    }

    pub(super) fn name(self, actor: usize) -> Name {
        self.scenario().actors[actor].name
    }

    /// The actor that a part stands for now, whether or not it exists.
    #[inline]
    pub(super) fn actor(self, part: &Subexpression) -> Option<usize> {
        match part.evaluate(&self) {
            Value::Actor(actor) => Some(actor.slot()),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn id(self, actor: usize) -> Option<ActorId> {
        self.frame.id(actor)
    }

    #[inline]
    pub(super) fn body(self, actor: usize) -> Option<&'a ActorBody> {
        self.frame.body(actor)
    }

    pub(super) fn navigation(self) -> Option<&'a Navigation> {
        Some(self.frame.model()?.navigation())
    }

    /// What the budget in force allows.
    pub(super) fn limit(self, work: Work) -> Option<u32> {
        self.frame.runtime()?.budget().limit(work)
    }

    pub(super) fn route(self, actor: usize) -> Option<&'a [Vec3]> {
        self.frame.journey(actor).1
    }

    /// What happened to the actor in this tick, in this life or the one that has just ended.
    #[inline]
    pub(super) fn events(self, actor: usize) -> impl Iterator<Item = &'a EventKind> {
        let events = self.memory.events_around(actor, self.frame.events()).iter();
        events.filter(move |event| event.actor.slot() == actor).map(|event| &event.kind)
    }

    /// The states that its top machine entered in this tick.
    #[inline]
    pub(super) fn entered(self, actor: usize) -> impl Iterator<Item = Name> {
        self.events(actor).filter_map(|event| match event {
            EventKind::Decision(Decision::Entered(entry)) if entry.top => Some(entry.state),
            _ => None,
        })
    }

    /// The route that was planned for it in this tick.
    pub(super) fn planned(self, actor: usize) -> Option<&'a [Vec3]> {
        let is_plan =
            |event: &&EventKind| matches!(event, EventKind::Route(RouteEvent::Planned { .. }));
        self.events(actor).find(is_plan).and_then(|_| self.route(actor))
    }
}
