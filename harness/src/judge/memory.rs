//! What expressions need beyond the present tick, and what is worth working out only once.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;

use stakeout_ai::geometry::Walls;
use stakeout_ai::navigation::{Abilities, Request};
use stakeout_ai::{Event, Name, Tick, Value, Vec3};

use super::Scene;
use crate::frame::Effect;
use crate::frame::Frame;
use crate::scenario::Thing;
use crate::scenario::expect::{Condition, Slot, Subexpression, Term, handle};

/// Route costs are remembered up to this many, so that those of a moving actor don't pile up.
const MOST_COSTS: usize = 4096;

/// A tick with more events than this has them sorted by actor.
const FEW_EVENTS: usize = 16;

/// Where a route starts and ends, the radius of the body, and whether an end near a wall is joined
/// to walkable ground.
type Ends = ([u32; 8], Abilities, [bool; 2]);

#[derive(Clone, Default)]
pub(crate) struct Memory<'s> {
    /// The tick, and whether it has events. Even a check at rest asks both.
    pub(super) now: (Tick, bool),
    /// Each `changed`, after any that is inside it.
    watches: Vec<WatchedValue<'s>>,
    /// By slot: the index of its watch.
    watch_of: Vec<Option<usize>>,
    /// By slot: a quantifier's latest value and its tick. It never depends on an outer `it`.
    quantified: Vec<Cell<Option<(Tick, Value)>>>,
    /// In a stand-in task: the caller, and the arguments as expressions hold them.
    pub(super) call: Option<(usize, Vec<(Name, Value)>)>,
    by_actor: OnceCell<Vec<Event>>,
    costs: RefCell<BTreeMap<Ends, Option<f64>>>,
    /// The point whose clearance was asked last, and the answer.
    clearance: Cell<Option<(Vec3, Option<f64>)>>,
}

/// The operand of a `changed`.
#[derive(Clone)]
struct WatchedValue<'s> {
    value: &'s Subexpression,
    members: Option<&'s [usize]>,
    /// For each member: its value in the tick before, and in this one.
    readings: Vec<[Value; 2]>,
}

pub(crate) struct Readings(Vec<Vec<[Value; 2]>>);

/// The index of a watch, by its text and its members.
type Watches<'s> = BTreeMap<(&'s str, Option<&'s [usize]>), usize>;

impl<'s> Memory<'s> {
    pub(crate) fn new(conditions: impl Iterator<Item = &'s Condition>) -> Self {
        let (mut memory, mut known) = (Self::default(), Watches::new());
        conditions.for_each(|condition| memory.register(condition, condition.root(), &mut known));
        memory
    }

    /// For the expressions of a stand-in task, in the middle of a tick.
    pub(crate) fn of_call(frame: &dyn Frame, caller: usize, arguments: &[(Name, Value)]) -> Self {
        let scenario = frame.scenario();
        let held = |value: Value| match value {
            Value::Actor(id) => {
                frame.id(id.slot()).filter(|now| *now == id).map(|_| handle(id.slot())).into()
            }
            Value::Name(name) => match scenario.names.get(name.as_str()) {
                Some(Thing::Actor(actor)) => handle(actor).into(),
                Some(Thing::Place(place)) => scenario.places[place].1.into(),
                _ => value,
            },
            _ => value,
        };
        let call =
            Some((caller, arguments.iter().map(|&(name, value)| (name, held(value))).collect()));
        Self { now: (frame.tick(), !frame.events().is_empty()), call, ..Self::default() }
    }

    fn register(&mut self, whole: &'s Condition, part: &'s Subexpression, known: &mut Watches<'s>) {
        part.operands.iter().for_each(|operand| self.register(whole, operand, known));
        let Some(term @ (Term::Changed(_, Slot(slot)) | Term::Quantified(.., Slot(slot)))) =
            part.as_term()
        else {
            return;
        };
        if *slot >= self.watch_of.len() {
            self.watch_of.resize(slot + 1, None);
            self.quantified.resize(slot + 1, Cell::new(None));
        }
        if let (Term::Changed(members, _), None) = (term, self.watch_of[*slot]) {
            let (value, members, new) = (&part.operands[0], members.as_deref(), self.watches.len());
            let watch = known.entry((whole.text_of(value), members)).or_insert(new);
            if self.watches.get(*watch).is_none_or(|it| !it.value.means_the_same(value)) {
                let readings = vec![[Value::None; 2]; members.map_or(1, <[usize]>::len)];
                self.watches.push(WatchedValue { value, members, readings });
                *watch = new;
            }
            self.watch_of[*slot] = Some(*watch);
        }
    }

    /// All that it carries from one tick to the next.
    pub(crate) fn save(&self) -> Readings {
        Readings(self.watches.iter().map(|watch| watch.readings.clone()).collect())
    }

    /// Goes on from where one with the same conditions was.
    pub(crate) fn resume(&mut self, Readings(saved): &Readings) {
        self.watches.iter_mut().zip(saved).for_each(|(it, saved)| it.readings.clone_from(saved));
    }

    /// Moves on to the tick that has just been run.
    #[inline]
    pub(crate) fn observe(&mut self, frame: &dyn Frame) {
        self.now = (frame.tick(), !frame.events().is_empty());
        self.by_actor.take();
        let alters_routes =
            |effect: &Effect| matches!(effect, Effect::Door { .. } | Effect::Terrain { .. });
        if frame.effects().any(alters_routes) {
            self.costs.get_mut().clear();
            self.clearance.take();
        }
        for index in 0..self.watches.len() {
            let mut readings = std::mem::take(&mut self.watches[index].readings);
            let (WatchedValue { value, members, .. }, scene) =
                (&self.watches[index], Scene::new(frame, self));
            for (member, reading) in readings.iter_mut().enumerate() {
                let now = value.evaluate(&scene.with(members.map(|members| members[member])));
                *reading = [if frame.tick() == 0 { now } else { reading[1] }, now];
            }
            self.watches[index].readings = readings;
        }
    }

    /// The value of a `changed`'s operand in the tick before, and now.
    pub(super) fn readings(&self, slot: Slot, it: Option<usize>) -> Option<[Value; 2]> {
        let watch = &self.watches[(*self.watch_of.get(slot.0)?)?];
        let member = watch.members.map_or(Some(0), |members| members.binary_search(&it?).ok())?;
        Some(watch.readings[member])
    }

    pub(super) fn quantified(&self, slot: Slot, now: Tick, work: impl FnOnce() -> Value) -> Value {
        let Some(kept) = self.quantified.get(slot.0) else { return work() };
        let value =
            kept.get().filter(|(tick, _)| *tick == now).map_or_else(work, |(_, value)| value);
        kept.set(Some((now, value)));
        value
    }

    /// A short run of this tick's events that has all of the actor's, in their order.
    #[inline]
    pub(super) fn events_around<'a>(&'a self, actor: usize, events: &'a [Event]) -> &'a [Event] {
        if events.len() <= FEW_EVENTS {
            return events;
        }
        let sorted = self.by_actor.get_or_init(|| {
            let mut sorted = events.to_vec();
            sorted.sort_by_key(|event| event.actor.slot());
            sorted
        });
        let from = &sorted[sorted.partition_point(|event| event.actor.slot() < actor)..];
        &from[..from.partition_point(|event| event.actor.slot() == actor)]
    }

    pub(super) fn clearance(&self, point: Vec3, walls: &Walls) -> Option<f64> {
        let kept = self.clearance.get().filter(|(asked, _)| *asked == point);
        let (_, clearance) = kept.unwrap_or_else(|| (point, walls.clearance(point)));
        self.clearance.set(Some((point, clearance)));
        clearance
    }

    pub(super) fn cost(
        &self,
        &Request { from, to, radius, speed, can, .. }: &Request,
        is_an_actors: bool,
        joined: bool,
        search: impl FnOnce() -> Option<f64>,
    ) -> Option<f64> {
        let mut costs = self.costs.borrow_mut();
        if costs.len() == MOST_COSTS {
            costs.clear();
        }
        *costs
            .entry((
                [from.x, from.y, from.z, to.x, to.y, to.z, radius, speed].map(f32::to_bits),
                can,
                [is_an_actors, joined],
            ))
            .or_insert_with(search)
    }
}
