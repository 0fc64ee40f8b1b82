//! The quick way past agents to whom nothing is happening, which in most ticks is most of them.
//!
//! An agent rests while it has nothing active, nothing under way and nothing about to fade. All
//! that a tick can then do to it is a look that finds nobody. If nobody is even near, that is done here.

use std::ops::Range;
use std::sync::Arc;

use super::batch::{BATCH, Batch, Busy, Roll, WORD};
use crate::Tick;
use crate::geometry::lanes::prefetch;
use crate::geometry::nearby::{Catch, Grid, Sector};
use crate::perception::agent::{Agent, Progress, SensingState, SensorState};
use crate::perception::crowd::Crowd;
use crate::perception::noises::{NoiseIndex, Noises};
use crate::perception::roster::{Perceivable, Roster};
use crate::perception::sensor_set::{CompiledSensor, SensorSet, next_look};
use crate::perception::{Perception, Sight, Track};

/// Bytes in a page of memory.
const PAGE: usize = 4096;

/// The cache is asked for an agent's ear this many slots before it is sorted out.
const EARS_AHEAD: usize = 4;

impl SensingState {
    /// Asks the cache for what a turn reads first, and sorting out does not.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        prefetch(&self.aged);
        self.memory.tracks.prefetch();
    }

    /// The first tick in which it needs more than that, unless something comes near or is done to it.
    #[inline(always)]
    pub(crate) fn rest(&self, sensor_set: &SensorSet) -> Tick {
        let first = &self.sensors[0];
        let idle =
            |index| self.sensors[index].gradual.as_ref().is_none_or(|gradual| gradual.is_idle());
        if self.memory.is_lively()
            || sensor_set.lookers > 1
            || (sensor_set.lookers == 1
                && (first.progress != Progress::Finished || first.queued.is_some()))
            || !sensor_set.each(sensor_set.gradual).all(|sensor| idle(sensor.index))
        {
            return 0;
        }
        let heard = if sensor_set.listeners == 0 { None } else { self.noise.as_ref() };
        self.memory.fades().min(heard.map_or(Tick::MAX, |heard| heard.until))
    }
}

impl Perception {
    /// The first tick in which more than dates could change, while nothing moves and all stays as
    /// it has been for two ticks.
    pub(crate) fn idle_until(&self) -> Tick {
        let is_steady = |sensor: &CompiledSensor| {
            let is_plain_sight = sensor.every == 1 && sensor.settings.sense_as::<Sight>().is_some();
            (is_plain_sight || sensor.listens || !sensor.looks)
                && sensor.delay + sensor.notice == 0
                && sensor.settings.gain.is_none()
        };
        let until = |Agent { sensor_set, sensing }: &Agent| {
            let is_kept_up =
                |it: &Track| it.holds.active & !(it.holds.found & sensor_set.sustained) == 0;
            let is_idle = sensor_set.share.is_none()
                && sensor_set.sensors.iter().all(is_steady)
                && sensing.memory.lively().all(is_kept_up);
            let heard = sensing.noise.map_or(Tick::MAX, |heard| heard.until);
            let fades = sensing.memory.tracks.first().map_or(Tick::MAX, |_| sensing.memory.fades());
            if is_idle { fades.min(heard) } else { 0 }
        };
        let is_quiet = self.policy.is_none() && self.shared.noises.waiting.is_empty();
        let agents = self.agents.iter().flatten().map(until);
        if is_quiet { agents.min().unwrap_or(Tick::MAX) } else { 0 }
    }

    pub(crate) fn pass_lull(&mut self, ticks: Tick) {
        self.shared.now.iter_mut().for_each(|now| *now += ticks);
    }
}

/// What is the same for all agents in a tick.
pub(crate) struct Calm<'a> {
    pub(crate) now: Tick,
    pub(crate) roster: &'a Roster,
    pub(crate) crowd: &'a mut Crowd,
    pub(crate) ears: Ears<'a>,
    /// Whether every sensor that is due is sure of its turn, so that their order can't matter.
    pub(crate) unhurried: bool,
    /// Whether, besides, it is sure of its rays, and no sensor has been kept waiting.
    pub(crate) at_ease: bool,
}

/// The noises of a tick, as listeners pass them by.
pub(crate) struct Ears<'a> {
    pub(crate) noises: &'a Noises,
    pub(crate) index: &'a mut NoiseIndex,
    /// How many ears have had their turn here.
    pub(crate) visits: u64,
}

impl Ears<'_> {
    /// Gives its turn to each ear that is due and has no noise in its range. Says whether that was all.
    #[inline(never)]
    fn pass(
        &mut self,
        Agent { sensor_set, sensing }: &mut Agent,
        body: &Perceivable,
        now: Tick,
    ) -> bool {
        let Self { noises, index, visits } = self;
        sensor_set.each(sensor_set.listeners).all(|sensor| {
            let state = &mut sensing.sensors[sensor.index];
            let is_due = state.due.max(sensor.next_look(noises.since, sensing.stagger)) <= now;
            let mut passes = is_due && state.cursor < noises.end();
            index.visit(noises, &sensor.sector(body), |_| passes = false);
            if passes {
                state.date(sensor.every, now, sensing.stagger);
                (state.tested_from, state.cursor) = (state.cursor as u32, noises.end());
                *visits += 1;
            }
            passes
        })
    }
}

impl SensorState {
    /// Notes a look that starts and ends in this tick.
    #[inline(always)]
    fn date(&mut self, every: Tick, now: Tick, stagger: u64) {
        self.due = next_look(every, now.saturating_add(1), stagger);
        (self.ran, self.is_through) = (Some(now), true);
    }
}

impl Calm<'_> {
    /// Deals with those of a batch of agents that rest, and lists the others. It returns how many
    /// sensors it has visited.
    #[inline(never)]
    pub(crate) fn sort_out(
        &mut self,
        agents: &mut [Option<Agent>],
        (roll, start): (&Roll, usize),
        batch: &mut Batch,
    ) -> u64 {
        let mut visits = 0;
        batch.len = 0;
        // The CPU looks up several pages at a time only if they are asked for together.
        if let Some(next) = agents.get(start + BATCH..) {
            next.iter().take(BATCH).step_by(PAGE / size_of::<Agent>()).for_each(prefetch);
        }
        for (first, mut bits) in roll.words(start) {
            while bits != 0 {
                let slot = first + bits.trailing_zeros() as usize;
                let run = (bits >> (slot - first)).trailing_ones() as usize;
                let alike = self.catch_alike(agents, slot..slot + run, &mut batch.catches).max(1);
                let mut done = 0;
                while done < alike {
                    let plain = self.begin_plainly(agents, slot + done, done..alike, batch);
                    (done, visits) = (done + plain, visits + plain as u64);
                    if done < alike {
                        visits += self.sort(agents, slot + done, batch);
                        done += 1;
                    }
                }
                bits &= u32::MAX.checked_shl((slot - first + alike) as u32).unwrap_or(0);
            }
        }
        visits + self.ears.visits
    }

    /// Counts the agents in these slots for as long as they are of one kind and can begin a plain
    /// look, and finds what is near each if that is quick.
    #[inline(always)]
    fn catch_alike(
        &self,
        agents: &[Option<Agent>],
        slots: Range<usize>,
        catches: &mut [Option<Catch>; WORD],
    ) -> usize {
        let (now, roster) = (self.now, self.roster);
        catches[0] = None;
        let Some(Agent { sensor_set: kind, sensing }) = &agents[slots.start] else { return 0 };
        let (true, Some(_), Some(layers)) =
            (self.at_ease && now >= sensing.sensors[0].due, &kind.plain, sensing.sensors[0].layers)
        else {
            return 0;
        };
        let Some((class, grid)) = self.crowd.only(layers) else { return 0 };
        let is_alike = |agent: &&Option<Agent>| {
            agent.as_ref().is_some_and(|Agent { sensor_set, sensing }| {
                let state = &sensing.sensors[0];
                Arc::ptr_eq(sensor_set, kind)
                    && sensing.revision == roster.revision
                    && state.layers == Some(layers)
                    && now >= state.due
            })
        };
        let alike = agents[slots.clone()].iter().take_while(is_alike).count();
        let next = slots.start + WORD;
        let ahead = agents
            .get(next..)
            .unwrap_or_default()
            .iter()
            .zip(roster.bodies.get(next..).unwrap_or_default());
        let bodies = &roster.bodies[slots][..alike];
        catch_each((class, grid), kind.sensors[0].sector, bodies, ahead, catches);
        alike
    }

    /// Dates the plain looks of agents of one kind from a slot on, for as long as they have
    /// catches. It returns how many did.
    #[inline(always)]
    fn begin_plainly(
        &mut self,
        agents: &mut [Option<Agent>],
        first: usize,
        lanes: Range<usize>,
        batch: &mut Batch,
    ) -> usize {
        let catches = &batch.catches[lanes];
        let (Some(Agent { sensor_set, sensing }), Some(_)) = (&agents[first], catches[0]) else {
            return 0;
        };
        let (now, every, plain) =
            (self.now, sensor_set.sensors[0].every, sensing.sensors[0].layers);
        let is_noisy = sensor_set.listeners != 0 && !self.ears.noises.waiting.is_empty();
        let (listed, mut len, mut slot) = (&mut batch.busy[..], batch.len, first);
        for &catch in catches {
            let (Some(agent), Some(found)) = (&mut agents[slot], catch) else { break };
            let sensing = &mut agent.sensing;
            sensing.sensors[0].date(every, now, sensing.stagger);
            sensing.sensors[0].tested_from = 0;
            let rests = now < sensing.rests_until;
            let listens = is_noisy && !self.pass_ears(agents, slot);
            let rests = rests & !listens;
            listed[len] = Busy { slot: slot as u32, catch, plain, rests, listens };
            len += usize::from(!(rests & found.is_empty()));
            slot += 1;
        }
        batch.len = len;
        slot - first
    }

    #[inline(never)]
    fn pass_ears(&mut self, agents: &mut [Option<Agent>], slot: usize) -> bool {
        if let Some(Some(ahead)) = agents.get(slot + EARS_AHEAD) {
            ahead.sensing.sensors.prefetch_second();
        }
        let (Some(agent), Some(body)) = (&mut agents[slot], &self.roster.bodies[slot]) else {
            return true;
        };
        self.ears.pass(agent, body, self.now)
    }

    /// Sorts out any agent, and returns how many looks that took.
    #[inline(always)]
    fn sort(&mut self, agents: &mut [Option<Agent>], slot: usize, batch: &mut Batch) -> u64 {
        agents.get(slot + WORD).into_iter().for_each(prefetch);
        let (Some(agent), Some(body)) = (&mut agents[slot], &self.roster.bodies[slot]) else {
            return 0;
        };
        let (now, is_current) = (self.now, agent.sensing.revision == self.roster.revision);
        let listens = agent.sensor_set.listeners != 0
            && !self.ears.noises.waiting.is_empty()
            && !(self.at_ease
                && is_current
                && agent.sensing.aged.is_some()
                && self.ears.pass(agent, body, now));
        let Agent { sensor_set, sensing } = &*agent;
        let (mut rests, mut catch) = (is_current & (now < sensing.rests_until) & !listens, None);
        let looks = is_current && sensor_set.lookers == 1 && now >= sensing.sensors[0].due;
        if looks {
            if let Some(layers) = sensing.sensors[0].layers.filter(|_| self.unhurried) {
                catch = self.crowd.catch(layers, body.class, &sensor_set.sensors[0].sector(body));
            }
            rests = rests
                && self.unhurried
                && catch.map_or_else(|| self.is_alone(agent, body), Catch::is_empty);
        }
        if rests && looks {
            let Agent { sensor_set, sensing } = agent;
            sensing.sensors[0].date(sensor_set.sensors[0].every, now, sensing.stagger);
        }
        batch.busy[batch.len] = Busy { slot: slot as u32, catch, plain: None, rests, listens };
        batch.len += usize::from(!rests);
        u64::from(rests && looks)
    }

    /// Whether nobody is near an agent's first sensor, where a catch can't say.
    #[inline(never)]
    fn is_alone(&mut self, Agent { sensor_set, sensing }: &mut Agent, body: &Perceivable) -> bool {
        let (roster, sensor, mut alone) = (self.roster, &sensor_set.sensors[0], true);
        let wanted = |class| roster.filter(sensor, body.class, class).is_ok();
        let layers = *sensing.sensors[0].layers.get_or_insert_with(|| self.crowd.layers(wanted));
        self.crowd.visit(
            roster,
            (layers, Some(body.id.slot())),
            &sensor.sector(body),
            wanted,
            |_| alone = false,
        );
        alone
    }
}

/// Finds what of a `class` is in the cone of each body, and meanwhile asks the cache for the agents
/// `ahead`. Each step is taken for them all before the next, so that the CPU works on several at once.
#[inline(never)]
fn catch_each<'a>(
    (class, grid): (u32, &Grid),
    cone: Sector,
    bodies: &[Option<Perceivable>],
    mut ahead: impl Iterator<Item = (&'a Option<Agent>, &'a Option<Perceivable>)>,
    catches: &mut [Option<Catch>; WORD],
) {
    let aimed = |Perceivable { pose, .. }: &Perceivable| Sector {
        centre: pose.position(),
        facing: pose.facing(),
        ..cone
    };
    for (catch, body) in catches.iter_mut().zip(bodies) {
        let body = body.as_ref().filter(|it| it.class != class && it.pose.facing().y == 0.0);
        *catch = body.and_then(|body| grid.run(&aimed(body)));
    }
    for (catch, body) in catches.iter_mut().zip(bodies) {
        if let Some((agent, body)) = ahead.next() {
            prefetch(agent);
            prefetch(body);
        }
        if let (Some(run), Some(body)) = (catch, body) {
            *run = grid.narrow(*run, &aimed(body));
        }
    }
}
