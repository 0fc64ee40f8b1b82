//! The quick way past agents to whom nothing is happening, which in most ticks is most of them.
//!
//! An agent rests while it has nothing active, nothing under way and nothing about to fade. All
//! that a tick can then do to it is a look that finds nobody near, and that is done here.

use std::ops::Range;
use std::sync::Arc;

use educe::Educe;

use crate::geometry::lanes::prefetch;
use crate::geometry::nearby::{Catch, Sector};
use crate::perception::agent::{Agent, Progress, SensingState, SensorState};
use crate::perception::crowd::Crowd;
use crate::perception::noises::{NoiseIndex, Noises};
use crate::perception::roster::{Perceivable, Roster};
use crate::perception::sensor_set::{CompiledSensor, SensorSet};
use crate::perception::{Perception, Sight, Track};
use crate::{Pose, Tick};

/// How many agents are sorted out together.
pub(crate) const BATCH: usize = 128;

/// The cache is asked for an agent this many slots before it is sorted out.
const SLOTS_AHEAD: usize = 12;

/// The cache is asked for an agent's ear this many slots before it is sorted out.
const EARS_AHEAD: usize = 4;

/// The slots that a tick need look at: all but those found to hold an actor that can know nothing.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Roll(Vec<u32>);

impl Roll {
    pub(crate) fn insert(&mut self, slot: usize) {
        self.0.resize(self.0.len().max(slot / 32 + 1), 0);
        self.0[slot / 32] |= 1 << (slot % 32);
    }

    pub(crate) fn remove(&mut self, slot: usize) {
        self.0[slot / 32] &= !(1 << (slot % 32));
    }

    /// Those of the batch that begins at the slot `start`.
    #[inline(always)]
    pub(crate) fn words(&self, start: usize) -> impl Iterator<Item = (usize, u32)> {
        (start..).step_by(32).zip(self.0.iter().copied().skip(start / 32).take(BATCH / 32))
    }
}

/// An agent that needs a turn.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Busy {
    pub(crate) slot: u32,
    /// What is near its first sensor, if that was looked up on the way.
    pub(crate) catch: Option<Catch>,
    /// Whether that sensor has begun a [plain look](super::plain).
    pub(crate) is_plain: bool,
    /// Whether it may have a noise to test.
    pub(crate) listens: bool,
}

/// A plain look that has been counted and dated, and has yet to find its candidates.
#[derive(Clone, Copy, Default)]
struct Begun {
    pose: Pose,
    run: Catch,
    rests: bool,
    listens: bool,
}

/// The busy agents of the batch in hand. Every agent is written to the list and only those are
/// counted, since a branch between the two could not be predicted.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    busy: Vec<Busy>,
    /// How many of those count.
    len: usize,
}

impl Batch {
    pub(crate) fn make_room(&mut self, actors: usize) {
        self.busy.resize(actors.min(BATCH), Busy::default());
    }

    #[inline(always)]
    pub(crate) fn busy(&self) -> &[Busy] {
        &self.busy[..self.len]
    }
}

impl SensingState {
    /// Asks the cache for what a turn reads and sorting out does not.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        prefetch(&self.aged);
        self.memory.prefetch();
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
                state.date(sensor, now, sensing.stagger);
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
    fn date(&mut self, sensor: &CompiledSensor, now: Tick, stagger: u64) {
        self.due = sensor.next_look(now.saturating_add(1), stagger);
        (self.ran, self.finished) = (Some(now), Some(now));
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
        for (first, mut bits) in roll.words(start) {
            while bits != 0 {
                let slot = first + bits.trailing_zeros() as usize;
                let run = (bits >> (slot - first)).trailing_ones() as usize;
                let plain = self.sort_plain(agents, slot..slot + run, batch);
                visits += plain as u64;
                if plain < run {
                    self.look_ahead(agents, slot + plain);
                    visits += self.sort(agents, slot + plain, batch);
                }
                let done = slot - first + run.min(plain + 1);
                bits &= u32::MAX.checked_shl(done as u32).unwrap_or(0);
            }
        }
        visits + self.ears.visits
    }

    #[inline(always)]
    fn look_ahead(&self, agents: &[Option<Agent>], slot: usize) {
        // Its tag is on its first line, which must be there before the second is named.
        if let Some([near, .., far]) = agents.get(slot + SLOTS_AHEAD..=slot + 2 * SLOTS_AHEAD) {
            prefetch(far);
            let Some(Agent { sensing, .. }) = near else { return };
            prefetch(&sensing.sensors[0].layers);
        }
        self.roster.bodies.get(slot + SLOTS_AHEAD).into_iter().for_each(prefetch);
    }

    /// Sorts out the agents in these slots for as long as they are of one kind and begin a plain
    /// look. It returns how many did.
    #[inline(always)]
    fn sort_plain(
        &mut self,
        agents: &mut [Option<Agent>],
        slots: Range<usize>,
        batch: &mut Batch,
    ) -> usize {
        let (now, roster) = (self.now, self.roster);
        let Some(Agent { sensor_set, sensing }) = &agents[slots.start] else { return 0 };
        let (true, Some(_), Some(layers)) = (
            self.at_ease && now >= sensing.sensors[0].due,
            &sensor_set.plain,
            sensing.sensors[0].layers,
        ) else {
            return 0;
        };
        let Some((class, grid)) = self.crowd.only(layers) else { return 0 };
        let (kind, cone) = (Arc::as_ptr(sensor_set), sensor_set.sensors[0].sector);
        let is_noisy = sensor_set.listeners != 0 && !self.ears.noises.waiting.is_empty();
        // Each step is taken for them all before the next, so that the CPU works on several at once.
        let (mut looks, mut sorted) = ([Begun::default(); u32::BITS as usize], 0);
        for ((slot, body), look) in slots.clone().zip(&roster.bodies[slots.clone()]).zip(&mut looks)
        {
            self.look_ahead(agents, slot);
            if is_noisy && let Some(Some(ahead)) = agents.get(slot + EARS_AHEAD) {
                ahead.sensing.sensors.prefetch_second();
            }
            let (Some(agent), Some(body)) = (&mut agents[slot], body) else { break };
            let (Agent { sensor_set, sensing }, pose) = (&mut *agent, body.pose);
            let state = &mut sensing.sensors[0];
            if Arc::as_ptr(sensor_set) != kind
                || sensing.revision != roster.revision
                || state.layers != Some(layers)
                || now < state.due
                || body.class == class
                || pose.facing().y != 0.0
            {
                break;
            }
            let Some(run) = grid.run(&Sector { centre: pose.position(), ..cone }) else { break };
            state.date(&sensor_set.sensors[0], now, sensing.stagger);
            state.tested_from = 0;
            let rests = now < sensing.rests_until;
            *look =
                Begun { pose, run, rests, listens: is_noisy && !self.ears.pass(agent, body, now) };
            sorted += 1;
        }
        let mut len = batch.len;
        for (slot, &Begun { pose, run, rests, listens }) in
            (slots.start as u32..).zip(&looks[..sorted])
        {
            let sector = Sector { centre: pose.position(), facing: pose.facing(), ..cone };
            let catch = grid.narrow(run, &sector);
            batch.busy[len] = Busy { slot, catch: Some(catch), is_plain: true, listens };
            len += usize::from(!(rests & catch.is_empty()) | listens);
        }
        for busy in &batch.busy[batch.len..len] {
            agents[busy.slot as usize].iter().for_each(|agent| agent.sensing.prefetch());
        }
        batch.len = len;
        sorted
    }

    /// Sorts out any agent, and returns how many looks that took.
    #[inline(always)]
    fn sort(&mut self, agents: &mut [Option<Agent>], slot: usize, batch: &mut Batch) -> u64 {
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
            sensing.sensors[0].date(&sensor_set.sensors[0], now, sensing.stagger);
        }
        batch.busy[batch.len] = Busy { slot: slot as u32, catch, is_plain: false, listens };
        if !rests {
            agent.sensing.prefetch();
        }
        batch.len += usize::from(!rests);
        u64::from(rests && looks)
    }

    /// Whether nobody is near an agent's first sensor, where a catch can't say.
    #[inline(never)]
    fn is_alone(&mut self, Agent { sensor_set, sensing }: &mut Agent, body: &Perceivable) -> bool {
        let (roster, sensor, mut alone) = (self.roster, &sensor_set.sensors[0], true);
        let wanted = |class| roster.filter(sensor, body.class, class).is_ok();
        let layers = *sensing.sensors[0].layers.get_or_insert_with(|| self.crowd.layers(wanted));
        self.crowd.visit(roster, layers, &sensor.sector(body), wanted, |other| {
            alone &= other as usize == body.id.slot()
        });
        alone
    }
}
