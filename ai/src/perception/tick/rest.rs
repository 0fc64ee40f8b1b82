//! The quick way past agents to whom nothing is happening, which in most ticks is most of them.
//!
//! An agent rests while it has nothing active, nothing under way and nothing about to fade. All
//! that a tick can then do to it is a look that finds nobody near, and that is done here.

use educe::Educe;

use crate::Tick;
use crate::geometry::lanes::{ones, prefetch};
use crate::geometry::nearby::Catch;
use crate::perception::agent::{Agent, Progress, SensingState};
use crate::perception::crowd::Crowd;
use crate::perception::roster::{Perceivable, Roster};
use crate::perception::sensor_set::SensorSet;

/// How many agents are sorted out together.
pub(crate) const BATCH: usize = 128;

/// The cache is asked for an agent this many slots before it is sorted out.
const SLOTS_AHEAD: usize = 12;

/// The cache is asked for an agent's tracks and first candidate this many turns before its own, and for the memory
/// that points to them as many turns before that.
const TURNS_AHEAD: usize = 4;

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
    fn words(&self, start: usize) -> impl Iterator<Item = (usize, u32)> {
        (start..).step_by(32).zip(self.0.iter().copied().skip(start / 32).take(BATCH / 32))
    }
}

/// An agent that needs a turn.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Busy {
    pub(crate) slot: u32,
    /// What is near its first sensor, if that was looked up on the way.
    pub(crate) catch: Option<Catch>,
}

/// The agents of the batch in hand. Each is written to both lists and counted in at most one,
/// since a branch between the two could not be predicted.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    busy: Vec<Busy>,
    /// How many of those count.
    len: usize,
    /// The slots of those that rest, and have looked and found nobody.
    alone: Vec<u32>,
}

impl Batch {
    pub(crate) fn make_room(&mut self, actors: usize) {
        self.busy.resize(actors.min(BATCH), Busy::default());
        self.alone.resize(actors.min(BATCH), 0);
    }

    /// How many are busy.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// One of the busy agents. It asks the cache for what those after it will need.
    #[inline(always)]
    pub(crate) fn take(
        &self,
        index: usize,
        agents: &[Option<Agent>],
        roster: &Roster,
        crowd: &Crowd,
    ) -> Busy {
        if let Some(sensing) = self.sensing(index + 2 * TURNS_AHEAD, agents) {
            sensing.prefetch();
        }
        if let Some(sensing) = self.sensing(index + TURNS_AHEAD, agents) {
            sensing.memory.prefetch_tracks();
            let caught = sensing.sensors[0].layers.zip(self.busy[index + TURNS_AHEAD].catch);
            if let Some(slot) = caught.and_then(|(layers, catch)| crowd.grid(layers).first(catch)) {
                roster.prefetch(slot);
            }
        }
        self.busy[index]
    }

    #[inline(always)]
    fn sensing<'a>(&self, index: usize, agents: &'a [Option<Agent>]) -> Option<&'a SensingState> {
        let slot = self.busy[..self.len].get(index)?.slot;
        agents[slot as usize].as_ref().map(|agent| &agent.sensing)
    }
}

impl SensingState {
    /// Asks the cache for what a turn reads and sorting out does not.
    #[inline(always)]
    fn prefetch(&self) {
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

/// What is the same for all agents in a tick.
pub(crate) struct Calm<'a> {
    pub(crate) now: Tick,
    pub(crate) roster: &'a Roster,
    pub(crate) crowd: &'a mut Crowd,
    /// Whether any noise is waiting.
    pub(crate) noisy: bool,
    /// Whether every sensor that is due is sure of its turn, so that their order can't matter.
    pub(crate) unhurried: bool,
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
        let (mut busy, mut alone) = (0, 0);
        for (first, bits) in roll.words(start) {
            for slot in ones(bits).map(|bit| first + bit) {
                // Its tag is on its first line, which must be there before the second is named.
                agents.get(slot + 2 * SLOTS_AHEAD).into_iter().for_each(prefetch);
                if let Some(Some(agent)) = agents.get(slot + SLOTS_AHEAD) {
                    prefetch(&agent.sensing.sensors[0].layers);
                }
                self.roster.prefetch((slot + SLOTS_AHEAD) as u32);
                let Some(agent) = &mut agents[slot] else { continue };
                let (rests, looked, catch) = self.sort(agent, slot);
                batch.busy[busy] = Busy { slot: slot as u32, catch };
                batch.alone[alone] = slot as u32;
                busy += usize::from(!rests);
                alone += usize::from(rests & looked);
            }
        }
        batch.len = busy;
        (0..2 * TURNS_AHEAD)
            .filter_map(|index| batch.sensing(index, agents))
            .for_each(SensingState::prefetch);
        for &slot in &batch.alone[..alone] {
            let Some(Agent { sensor_set, sensing }) = &mut agents[slot as usize] else { continue };
            let state = &mut sensing.sensors[0];
            state.due =
                sensor_set.sensors[0].next_look(self.now.saturating_add(1), sensing.stagger);
            (state.ran, state.finished) = (Some(self.now), Some(self.now));
        }
        alone as u64
    }

    /// Whether an agent rests, whether that takes a look, and what the look caught.
    #[inline(always)]
    fn sort(&mut self, agent: &mut Agent, slot: usize) -> (bool, bool, Option<Catch>) {
        let (Self { now, roster, .. }, Agent { sensor_set, sensing }) = (&*self, &*agent);
        if sensing.revision != roster.revision {
            return (false, false, None);
        }
        let rests = (*now < sensing.rests_until) & !(self.noisy && sensor_set.listeners != 0);
        let state = &sensing.sensors[0];
        if sensor_set.lookers != 1 || *now < state.due {
            return (rests, false, None);
        }
        let (Some(body), [sensor, ..], true) =
            (&roster.bodies[slot], &sensor_set.sensors[..], self.unhurried)
        else {
            return (false, false, None);
        };
        let catch = match state.layers {
            Some(layers) => self.crowd.catch(layers, body.class, &sensor.sector(body)),
            None => None,
        };
        match catch {
            Some(found) => (rests & found.is_empty(), true, catch),
            None => (rests && self.is_alone(agent, body), true, None),
        }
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
