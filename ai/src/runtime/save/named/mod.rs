//! The runtime, to and from the named model.

mod actor;
mod crossing;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::{DAMAGED, TypeOf, events};
use crate::base::has_headroom;
use crate::brain::CallId;
use crate::brain::pairing::{Outline, Pairing};
use crate::runtime::record;
use crate::saved::{CancelledCall, Counts, Fate, Report, Thing, Times, World};
use crate::{ActorId, ActorType, Brain, Budget, Error, Rate, Runtime, SnapshotFault, Work};

const QUERIES: &str = "queries";

impl Runtime {
    /// Gives a living actor another type, as a restore after a patch does: it keeps its handle,
    /// facts, tracks, states and timers, as far as the new type has them.
    /// [`restore_report`](Self::restore_report) lists the rest. No other actor is touched.
    pub fn set_type(&mut self, actor: ActorId, kind: &ActorType) -> Result<(), Error> {
        let agent = self.agent(actor)?;
        self.check_type(kind, agent.home())?;
        let (saved, old) = (self.describe_actor(actor, 0), Outline::of(agent.brain()));
        let (recorder, mut report) = (self.recorder.take(), Report::default());
        let times = Times::new(self.rate(), self.rate(), self.now());
        self.walkers.retain(|(walker, _)| *walker != actor);
        self.schedule.remove(actor.slot());
        let revived = self.unlink(actor).and_then(|()| {
            self.actors.generations[actor.slot()] = actor.generation();
            self.admit(&saved, kind, &mut report)?;
            let pairing = Pairing::new(old, kind.brain.as_ref());
            self.recall(&saved, &pairing, &BTreeMap::new(), times, &mut report)
        });
        (self.recorder, self.report) = (recorder, report);
        self.note(|| record::RecordedStep::Gap("the game gave an actor another type"));
        revived
    }

    pub(super) fn describe(&self) -> World {
        let Self { settings, services, .. } = self;
        let (mut brains, mut places) = (Vec::new(), BTreeMap::new());
        let actors = self.actors().map(|id| {
            let place = self.actors.instances[id.slot()].as_ref().map_or(0, |instance| {
                *places.entry(instance.brain().fingerprint()).or_insert_with(|| {
                    brains.push(instance.brain().outline());
                    brains.len() as u32 - 1
                })
            });
            self.describe_actor(id, place)
        });
        let actors = actors.collect();
        let limits =
            Work::ALL.iter().filter_map(|&it| Some((it.name(), settings.budget.limit(it)?)));
        let limits = limits.chain([(QUERIES, settings.budget.queries())]);
        let counts = self.totals();
        let used = Work::ALL.iter().map(|&work| (work.name(), counts.used(work)));
        let others = [
            ("deferred", counts.deferred),
            ("dropped", counts.dropped),
            ("lost_events", counts.lost_events),
            ("out_of_room", services.navigation.out_of_room()),
        ];
        let mut totals = used.chain(others).map(|(name, count)| (name.into(), count)).collect();
        let cancelled = self.cancelled.0.iter();
        let events = services.log.unpublished().iter();
        World {
            squads: services.squads.describe(),
            rate: settings.rate.hertz(),
            seed: settings.seed,
            now: self.started.then_some(services.now),
            budget: limits.map(|(name, limit)| (name.into(), limit.into())).collect(),
            news: services.perception.describe_news(&mut totals),
            totals,
            generations: self.actors.generations.clone(),
            actors,
            brains,
            level: services.navigation.describe_level(),
            cancelled: cancelled
                .map(|&(CallId { actor, serial }, task)| CancelledCall { actor, serial, task })
                .collect(),
            events: events.filter_map(|it| Some((it.actor, events::describe(it.kind)?))).collect(),
        }
    }

    /// Builds a new runtime, and takes its place only when nothing can refuse any more.
    pub(super) fn revive(
        &mut self,
        world: &World,
        type_of: TypeOf<'_, '_>,
        report: &mut Report,
    ) -> Result<(), Error> {
        if world.generations.len() > self.settings.actors {
            return Err(SnapshotFault::TooManyActors.into());
        }
        let rate = Rate::new(world.rate).map_err(|_| DAMAGED)?;
        let times = Times::new(rate, self.rate(), world.now.unwrap_or(0));
        let kinds: Vec<_> = world.actors.iter().map(|it| type_of(it.id.slot(), &it.key)).collect();
        // A type that is at fault gets its own error. Any later one is the snapshot's.
        kinds.iter().flatten().try_for_each(|kind| self.check_type(kind, crate::Vec3::ZERO))?;
        let mut fresh = self.blank(world, times).map_err(|_| DAMAGED)?;
        fresh.populate(world, &kinds, times, report).map_err(|_| DAMAGED)?;

        let counts = (times.now, count(&world.totals, "out_of_room"));
        let (old, note) = (&mut self.services.navigation, &mut report.about(None));
        fresh.services.navigation.revive(old, &world.level, counts, note);
        fresh.renew_capabilities();
        fresh.settings.record = self.settings.record;
        fresh.recorder = self.recorder.take();
        *self = fresh;
        Ok(())
    }

    /// A runtime like this one, at the saved moment, with no actors and no navigator.
    fn blank(&self, world: &World, times: Times) -> Result<Self, Error> {
        let slots = world.actors.iter().map(|actor| actor.id.slot());
        let is_listed = |id: ActorId| world.generations.get(id.slot()) == Some(&id.generation());
        if !has_headroom(world.totals.values().copied())
            || !world.actors.iter().all(|actor| is_listed(actor.id))
            || !slots.is_sorted_by(|a, b| a < b)
        {
            return Err(DAMAGED);
        }
        let limit = |name: &str| world.budget.get(&name.into()).and_then(|&it| it.try_into().ok());
        let budget = Work::ALL.iter().fold(Budget::default(), |budget, &work| {
            limit(work.name()).map_or(budget, |limit| budget.with_limit(work, limit))
        });
        let budget = budget.with_queries(limit(QUERIES).unwrap_or(budget.queries()));
        let settings = self.settings.clone().with_seed(world.seed).with_budget(budget);
        let mut fresh = Self::new(settings.with_recording(0));
        let (services, totals) = (&mut fresh.services, &world.totals);
        (services.now, fresh.started) = (times.now, world.now.is_some());
        services.perception = self.services.perception.emptied();
        services.perception.revive_news(&world.news, totals, (times, fresh.started))?;
        services.dropped = count(totals, "dropped");
        services.log.go_back_to(&[], count(totals, "lost_events"));
        for (actor, event) in &world.events {
            services.log.push_between_ticks(*actor, events::revive(event));
        }
        fresh.tally.deferred = count(totals, "deferred");
        for &work in Work::ALL {
            fresh.tally.used[work as usize] = count(totals, work.name());
        }
        self.services.squads.definitions().try_for_each(|squad| fresh.add_squad(squad))?;
        world.squads.iter().try_for_each(|squad| fresh.services.squads.admit(squad))?;
        let call = |it: &CancelledCall| (CallId { actor: it.actor, serial: it.serial }, it.task);
        fresh.cancelled.0 = world.cancelled.iter().map(call).collect();
        fresh.actors.grow_to(world.generations.len());
        fresh.actors.generations.clone_from(&world.generations);
        fresh.schedule.grow_to(world.generations.len());
        Ok(fresh)
    }

    /// All must be there before any can remember another.
    fn populate(
        &mut self,
        world: &World,
        kinds: &[Option<&ActorType>],
        times: Times,
        report: &mut Report,
    ) -> Result<(), Error> {
        let nothing = ActorType::default();
        let cast = || world.actors.iter().zip(kinds);
        for (actor, kind) in cast() {
            let report = if kind.is_some() { &mut *report } else { &mut Report::default() };
            self.admit(actor, kind.unwrap_or(&nothing), report)?;
        }
        for squad in &world.squads {
            self.services.squads.recall(squad, times, &mut report.about(None));
        }
        let mut pairings = BTreeMap::new();
        let types = cast().filter_map(|(actor, kind)| Some((actor.id, (*kind)?))).collect();
        for (actor, kind) in cast() {
            let old = actor.brain.as_ref().map(|brain| brain.parts as usize);
            let new = kind.and_then(|kind| kind.brain.as_ref());
            let pairing = match pairings.entry((old, new.map(Brain::identity))) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => {
                    let parts = old.map_or(Some(Vec::new()), |old| world.brains.get(old).cloned());
                    place.insert(Pairing::new(Outline::new(parts.ok_or(DAMAGED)?)?, new))
                }
            };
            let report = if kind.is_some() { &mut *report } else { &mut Report::default() };
            self.recall(actor, pairing, &types, times, report)?;
        }
        // One with no type goes as a despawn would have it: its tasks end, and others forget it.
        for (actor, _) in cast().filter(|(_, kind)| kind.is_none()) {
            self.despawn(actor.id)?;
            report.about(Some((actor.id, &actor.key)))(Thing::Actor, &actor.key, Fate::Dropped);
        }
        self.size_log();
        Ok(())
    }
}

fn count(counts: &Counts, name: &str) -> u64 {
    counts.get(&name.into()).copied().unwrap_or(0)
}
