//! The ticks that variations have in common are run once.
//!
//! Two variations of one case do the same until their scripts differ. A run takes up the latest
//! [`Fork`] that some run with the same script so far has left, and leaves one where it parts
//! from its parent. Whatever forks there are, it comes out as a run from tick 0 does.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use stakeout_ai::geometry::Wall;
use stakeout_ai::{Runtime, Settings, Tick};
use xxhash_rust::xxh3::Xxh3Default;

use super::Subject;
use super::behaviour::Behaviour;
use super::trial::CHECKS;
use super::variation::Variation;
use crate::driver::{Driver, Pause};
use crate::judge::Judge;
use crate::scenario::{Footprint, Scenario};

/// How many ticks of a run a fork may be at. They are evenly spread.
const FORKS_A_RUN: Tick = 32;
/// Taking up a fork costs about as much as so many ticks.
const LEAST_APART: Tick = 16;
/// Leaving one costs about as much as so many.
const WORTHWHILE: Tick = 32;
/// The bytes, as reckoned, that all forks may take. The spare runtimes may take as many again.
const ROOM: u64 = 256 << 20;

/// A case, its rate, and whether it has a navigator.
type Stage = (usize, u32, bool);

/// A hash of the entries that a variation adds up to some tick.
type Prefix = u128;

/// A run and those who watch it, after some tick or before the first.
#[derive(Clone)]
pub(super) struct Fork<'a> {
    pub(super) pause: Option<Arc<Pause>>,
    pub(super) judge: Judge<'a>,
    pub(super) behaviour: Behaviour,
}

type Shelf<'a, K> = Mutex<BTreeMap<K, Arc<Mutex<Fork<'a>>>>>;

#[derive(Default)]
pub(super) struct Trunks<'a> {
    starts: Shelf<'a, Stage>,
    forks: Shelf<'a, (Stage, Tick, Prefix)>,
    /// The runtimes of runs that have ended.
    spares: Mutex<Vec<(Stage, Runtime)>>,
}

/// One variation's way along the trunks.
pub(super) struct Branch<'t, 'a> {
    trunks: &'t Trunks<'a>,
    stage: Stage,
    /// Where it is yet to leave a fork.
    stop: Option<(Tick, Prefix)>,
    /// How many forks of its size there is room for, and how many spare runtimes.
    room: [usize; 2],
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Trunks<'a> {
    /// Where a variation may start, and its way on from there; unless it has a world or a cast of
    /// its own, or is of another game. `scenario` is what it makes.
    pub(super) fn join(
        &self,
        subject: &'a Subject<'a>,
        [variation, parent]: [&Variation; 2],
        scenario: &Scenario,
    ) -> Option<(Fork<'a>, Branch<'_, 'a>)> {
        (variation.values.is_empty() && scenario.origin.is_runtime()).then_some(())?;
        let written = subject.kept(variation).filter(|it| has_same_world(it, scenario))?;
        let stage = (variation.case, scenario.rate.hertz(), scenario.needs_routes);
        let footprint = Footprint::of(written);
        let room = [footprint.of_a_copy(), footprint.of_a_copy() + footprint.total()];
        let room = room.map(|bytes| (ROOM / bytes) as usize);
        let mut stops = stops(variation, scenario);
        stops.retain(|_| room[0] > 0 && !subject.registry.has_stateful_parts());
        let latest = {
            let forks = locked(&self.forks);
            let at = |&(tick, prefix): &_| Some((tick, forks.get(&(stage, tick, prefix))?.clone()));
            stops.iter().rev().find_map(at)
        };
        // With a fork after the file's own first tick, hardly a run need build a runtime.
        let first = stops.first().copied().filter(|it| *it == (0, 0) && latest.is_none());
        let shared =
            stops.into_iter().zip(self::stops(parent, scenario)).take_while(|(a, b)| a == b);
        let taken = latest.as_ref().map_or(0, |(tick, _)| *tick);
        let stop = shared.last().map(|(stop, _)| stop).filter(|it| it.0 >= taken + WORTHWHILE);
        let stop = first.or(stop);
        let start = || {
            let known = locked(&self.starts).get(&stage).cloned();
            known.unwrap_or_else(|| {
                let mut judge = Judge::new(written, CHECKS);
                judge.foresee(scenario, subject.registry);
                let fork = Fork { pause: None, judge, behaviour: Behaviour::new(written) };
                locked(&self.starts).entry(stage).or_insert(Arc::new(fork.into())).clone()
            })
        };
        let fork = locked(&latest.map_or_else(start, |(_, fork)| fork)).clone();
        Some((fork, Branch { trunks: self, stage, stop, room }))
    }
}

/// An added action can enlarge a floor that has no size, and keep a wall from being baked in.
fn has_same_world(one: &Scenario, other: &Scenario) -> bool {
    let is_same = |(a, b): (&Wall, &Wall)| a.fixed == b.fixed;
    (&one.case, one.rate, one.world.floor) == (&other.case, other.rate, other.world.floor)
        && one.world.walls.list().iter().zip(other.world.walls.list()).all(is_same)
}

/// The ticks after which there may be a fork, each with what the variation has added by then.
fn stops(variation: &Variation, scenario: &Scenario) -> Vec<(Tick, Prefix)> {
    let apart = (scenario.duration / FORKS_A_RUN).max(LEAST_APART);
    let mut entries = variation.timed_script(scenario.rate).into_iter().peekable();
    let mut prefix = 0;
    let stop = |tick| {
        while let Some((_, entry)) = entries.next_if(|(at, _)| *at <= tick) {
            let mut hasher = Xxh3Default::new();
            (prefix, entry).hash(&mut hasher);
            prefix = hasher.digest128();
        }
        (tick, prefix)
    };
    (0..scenario.duration).step_by(apart as usize).map(stop).collect()
}

impl<'a> Branch<'_, 'a> {
    pub(super) fn next_tick(&self) -> Tick {
        self.stop.map_or(Tick::MAX, |stop| stop.0)
    }

    pub(super) fn spare(&self) -> Option<Runtime> {
        let mut spares = locked(&self.trunks.spares);
        let place = spares.iter().rposition(|(stage, _)| *stage == self.stage)?;
        Some(spares.swap_remove(place).1)
    }

    /// Keeps the runtime of a run that took up a fork.
    pub(super) fn end(self, driver: &mut Driver<'_>) {
        let blank = Runtime::new(Settings::default().with_actors(0));
        let used = driver.source.runtime_mut().map(|it| std::mem::replace(it, blank));
        let mut spares = locked(&self.trunks.spares);
        let used = used.filter(|_| spares.len() < self.room[1]);
        spares.extend(used.map(|it| (self.stage, it)));
    }

    /// Takes in a tick that the driver has run, and that the other two have seen.
    #[inline]
    pub(super) fn pass(&mut self, driver: &Driver<'_>, judge: &Judge<'a>, behaviour: &Behaviour) {
        let Some((tick, prefix)) = self.stop.take_if(|it| it.0 == driver.frame().tick()) else {
            return;
        };
        let Some(pause) = driver.pause().map(Arc::new) else { return };
        let fork = Fork { pause: Some(pause), judge: judge.clone(), behaviour: behaviour.clone() };
        let mut forks = locked(&self.trunks.forks);
        if forks.len() >= self.room[0] {
            forks.clear();
        }
        forks.insert((self.stage, tick, prefix), Arc::new(fork.into()));
    }
}
