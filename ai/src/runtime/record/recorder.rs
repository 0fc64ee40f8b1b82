//! The ring of a host's inputs. It allocates only between ticks.

use std::collections::{BTreeMap, VecDeque};
use std::mem::discriminant;
use std::sync::Arc;

use super::entry::{Life, Mark, RecordedStep, Setting, Subject, WorldSetting};
use crate::brain::{Call, CallId, Reply};
use crate::geometry::{Hit, Ray, Rays};
use crate::{ActorId, ActorType, Budget, Host, Name, Pose, Runtime, Tick};

/// A living actor.
#[derive(Debug)]
struct Followed {
    life: Arc<Life>,
    /// Where a scenario's own body would be by now, if that is sure. Only another pose is recorded.
    due: Option<Pose>,
    /// Where the host says that it is.
    pose: Pose,
    /// Whether it has spawned or teleported since the last tick.
    placed: bool,
    settings: Vec<Setting>,
}

#[derive(Debug)]
struct Ring {
    /// Until a tick begins, the entries that lead up to it bear the number of the next one.
    entries: VecDeque<(Tick, RecordedStep)>,
    capacity: usize,
    since_opening: usize,
    /// The tick that new entries belong to.
    tick: Tick,
    wrapped: bool,
    ended: bool,
}

impl Ring {
    fn push(&mut self, entry: RecordedStep) {
        if self.ended {
            return;
        }
        if self.entries.len() == self.capacity {
            self.entries.pop_front();
            self.wrapped = true;
        }
        self.entries.push_back((self.tick, entry));
        self.since_opening += 1;
    }
}

#[derive(Debug)]
pub(in crate::runtime) struct Recorder {
    ring: Ring,
    /// By slot.
    actors: Vec<Option<Followed>>,
    world: BTreeMap<Subject, WorldSetting>,
    last_tick: Option<Tick>,
}

impl Recorder {
    pub(in crate::runtime) fn new(capacity: usize, budget: Budget) -> Self {
        let entries = VecDeque::with_capacity(capacity);
        let mut ring =
            Ring { entries, capacity, since_opening: 0, tick: 0, wrapped: false, ended: false };
        ring.push(RecordedStep::Opening);
        let mut recorder =
            Self { ring, actors: Vec::new(), world: BTreeMap::new(), last_tick: None };
        if budget != Budget::default() {
            recorder.input(RecordedStep::World(WorldSetting::Budget(budget)));
        }
        recorder
    }

    pub(in crate::runtime) fn spawn(
        &mut self,
        id: ActorId,
        key: &str,
        kind: &ActorType,
        pose: Pose,
    ) {
        if self.ring.ended {
            return;
        }
        let life =
            Arc::new(Life { id, key: key.into(), kind: kind.clone(), home: pose.position() });
        self.ring.push(RecordedStep::Spawn(life.clone(), pose));
        if self.actors.len() <= id.slot() {
            self.actors.resize_with(id.slot() + 1, || None);
        }
        self.actors[id.slot()] =
            Some(Followed { life, due: Some(pose), pose, placed: true, settings: Vec::new() });
    }

    #[cold]
    pub(in crate::runtime) fn input(&mut self, entry: RecordedStep) {
        if self.ring.ended {
            return;
        }
        match &entry {
            // Only the last pose before a tick matters.
            &RecordedStep::Step(id, pose) => {
                self.actors[id.slot()].iter_mut().for_each(|actor| actor.pose = pose);
                return;
            }
            &RecordedStep::Teleport(id, pose) => {
                let Some(actor) = &mut self.actors[id.slot()] else { return };
                actor.settle(&mut self.ring);
                (actor.due, actor.pose, actor.placed) = (Some(pose), pose, true);
            }
            RecordedStep::Despawn(id) => self.actors[id.slot()] = None,
            RecordedStep::Set(id, setting) => {
                let Some(actor) = &mut self.actors[id.slot()] else { return };
                actor.settings.retain(|other| discriminant(other) != discriminant(setting));
                actor.settings.push(setting.clone());
            }
            &RecordedStep::World(setting) => _ = self.world.insert(setting.subject(), setting),
            _ => {}
        }
        self.ring.push(entry);
    }

    pub(in crate::runtime) fn end(&mut self) {
        self.ring.ended = true;
    }

    pub(in crate::runtime) fn begin_tick(&mut self, now: Tick) {
        if self.ring.ended {
            return;
        }
        let expected = std::mem::replace(&mut self.ring.tick, now);
        if now != expected {
            let waiting = self.ring.entries.iter_mut().rev();
            waiting.take_while(|(tick, _)| *tick == expected).for_each(|(tick, _)| *tick = now);
            self.ring.push(RecordedStep::Gap(
                "the game advanced several ticks in one call, where a scenario decides in each",
            ));
        }
        self.actors.iter_mut().flatten().for_each(|actor| actor.settle(&mut self.ring));
    }

    pub(in crate::runtime) fn end_tick(&mut self, runtime: &Runtime) {
        if self.ring.ended {
            return;
        }
        for event in runtime.events() {
            if let Some(mark) = Mark::of(event) {
                self.ring.push(RecordedStep::Decided(event.actor, mark));
            }
        }
        for actor in self.actors.iter_mut().flatten() {
            (actor.due, actor.placed) = (actor.next_pose(runtime), false);
        }
        // A scenario can then start in the oldest quarter of the ring, however that has wrapped.
        if self.ring.since_opening > self.ring.capacity / 4 {
            self.open(runtime);
        }
        self.last_tick = Some(runtime.now());
        self.ring.tick = runtime.now().saturating_add(1);
    }

    /// Records how everything stands.
    fn open(&mut self, runtime: &Runtime) {
        let ring = &mut self.ring;
        ring.push(RecordedStep::Opening);
        self.world.values().for_each(|setting| ring.push(RecordedStep::World(*setting)));
        let actors = self.actors.iter().flatten();
        actors
            .clone()
            .for_each(|actor| ring.push(RecordedStep::Spawn(actor.life.clone(), actor.pose)));
        for Followed { life, settings, .. } in actors {
            settings
                .iter()
                .for_each(|setting| ring.push(RecordedStep::Set(life.id, setting.clone())));
            let facts = runtime.agent(life.id).into_iter().flat_map(|agent| agent.facts());
            facts.for_each(|(fact, value)| ring.push(RecordedStep::Fact(life.id, fact, value)));
        }
        ring.push(RecordedStep::Opened);
        ring.since_opening = 0;
    }

    /// The longest stretch that can be replayed, if there is one.
    pub(super) fn stretch(&self) -> Option<Stretch<'_>> {
        let last = self.last_tick?;
        let all = &self.ring.entries;
        let start = all.iter().position(|(_, entry)| matches!(entry, RecordedStep::Opening))?;
        let (first, is_whole) = (all[start].0, !self.ring.wrapped);
        let mut in_later_opening = false;
        let entries = all.range(start + 1..).filter(|(tick, entry)| {
            match entry {
                RecordedStep::Opening => in_later_opening = true,
                RecordedStep::Opened => in_later_opening = false,
                _ => return !in_later_opening && *tick <= last,
            }
            false
        });
        Some(Stretch {
            first: if is_whole { 0 } else { first },
            last,
            is_whole,
            entries: entries.collect(),
        })
    }

    /// The host, with its replies recorded.
    pub(in crate::runtime) fn overhear<'a>(&'a mut self, host: &'a mut dyn Host) -> impl Host {
        Overheard { host, ring: &mut self.ring }
    }
}

impl Followed {
    /// A scenario's body obeys, except that it slides along a wall that it touches.
    fn next_pose(&self, runtime: &Runtime) -> Option<Pose> {
        let next = runtime.motion(self.life.id).ok()?.applied_to(self.pose, runtime.rate());
        let step = self.pose.position().distance(next.position());
        let navigator = runtime.navigation().navigator().filter(|_| step > 0.0);
        let room = navigator.and_then(|navigator| navigator.clearance(next.position()));
        room.is_none_or(|room| room > f64::from(self.life.kind.radius) + step).then_some(next)
    }

    /// Records the pose, unless a scenario's body would have it anyway.
    fn settle(&mut self, ring: &mut Ring) {
        if self.due.replace(self.pose) != Some(self.pose) {
            let entry = if self.placed { RecordedStep::Teleport } else { RecordedStep::Step };
            ring.push(entry(self.life.id, self.pose));
        }
    }
}

/// The entries of the ticks from `first` to `last`.
pub(super) struct Stretch<'a> {
    pub(super) first: Tick,
    pub(super) last: Tick,
    /// Whether it starts where play did.
    pub(super) is_whole: bool,
    pub(super) entries: Vec<&'a (Tick, RecordedStep)>,
}

struct Overheard<'a> {
    host: &'a mut dyn Host,
    ring: &'a mut Ring,
}

impl Rays for Overheard<'_> {
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        self.host.cast(ray)
    }

    fn is_blocked(&mut self, ray: &Ray<'_>) -> bool {
        self.host.is_blocked(ray)
    }
}

impl Host for Overheard<'_> {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        let reply = self.host.start(call);
        self.ring.push(RecordedStep::Called(call.id(), call.task(), reply));
        reply
    }

    fn step(&mut self, call: &mut Call<'_>) -> Reply {
        let reply = self.host.step(call);
        match reply {
            Reply::Done => self.ring.push(RecordedStep::Stepped(call.id(), None)),
            Reply::Failed(reason) => self.ring.push(RecordedStep::Stepped(call.id(), Some(reason))),
            Reply::Later | Reply::Running => {}
        }
        reply
    }

    fn cancel(&mut self, call: CallId, task: Name) {
        self.host.cancel(call, task);
    }
}
