//! The quick way past agents to whom nothing is happening, which in most ticks is most of them.
//!
//! An agent rests while it has nothing active, nothing under way and nothing about to fade. All
//! that a tick can then do to it is a look that finds nobody near, and that is done here.

use super::agent::{Agent, Mind, Progress};
use super::crowd::Crowd;
use super::kit::Kit;
use super::roster::Roster;
use crate::Tick;
use crate::geometry::lanes::ones;

/// How many agents are sorted out together.
pub(super) const BATCH: usize = 128;

/// The slots that a tick need look at: all but those found to hold an actor that can know nothing.
#[derive(Debug, Default)]
pub(super) struct Roll(Vec<u32>);

impl Roll {
    pub(super) fn insert(&mut self, slot: usize) {
        self.0.resize(self.0.len().max(slot / 32 + 1), 0);
        self.0[slot / 32] |= 1 << (slot % 32);
    }

    pub(super) fn remove(&mut self, slot: usize) {
        self.0[slot / 32] &= !(1 << (slot % 32));
    }

    /// Those of the batch that begins at the slot `start`.
    #[inline(always)]
    fn visit(&self, start: usize, mut visit: impl FnMut(usize)) {
        for (word, &bits) in self.0.iter().enumerate().skip(start / 32).take(BATCH / 32) {
            for bit in ones(bits) {
                visit(word * 32 + bit);
            }
        }
    }
}

impl Mind {
    /// The first tick in which it needs more than that, unless something comes near or is done to it.
    #[inline(always)]
    pub(super) fn rest(&self, kit: &Kit) -> Tick {
        let first = &self.sensors[0];
        let idle =
            |index| self.sensors[index].gradual.as_ref().is_none_or(|gradual| gradual.is_idle());
        if self.memory.is_lively()
            || kit.lookers > 1
            || (kit.lookers == 1
                && (first.progress != Progress::Finished || first.queued.is_some()))
            || !kit.each(kit.gradual).all(|sensor| idle(sensor.index))
        {
            return 0;
        }
        self.memory.fades().min(self.noise.as_ref().map_or(Tick::MAX, |heard| heard.until))
    }
}

/// What is the same for all agents in a tick.
pub(super) struct Calm<'a> {
    pub(super) now: Tick,
    pub(super) roster: &'a Roster,
    pub(super) crowd: &'a mut Crowd,
    /// Whether any noise is waiting.
    pub(super) noisy: bool,
    /// Whether every sensor that is due is sure of its turn, so that their order can't matter.
    pub(super) unhurried: bool,
    /// How many sensors have been visited here.
    pub(super) visits: u64,
}

impl Calm<'_> {
    /// Deals with those of a batch of agents that rest, and lists the slots of the others.
    #[inline(never)]
    pub(super) fn sort_out(
        &mut self,
        agents: &mut [Option<Agent>],
        (roll, start): (&Roll, usize),
        busy: &mut Vec<u32>,
    ) {
        let many = agents.len() > BATCH;
        if many {
            warm_heads(agents, roll, start);
        }
        busy.clear();
        roll.visit(start, |slot| {
            if agents[slot].as_mut().is_some_and(|agent| !self.rests(agent, slot)) {
                busy.push(slot as u32);
            }
        });
        if many {
            warm_tracks(agents, busy);
        }
    }

    #[inline(always)]
    fn rests(&mut self, Agent { kit, mind }: &mut Agent, slot: usize) -> bool {
        let Self { now, roster, .. } = *self;
        if now >= mind.rests_until
            || mind.revision != roster.revision
            || (self.noisy && kit.listeners != 0)
        {
            return false;
        }
        let state = &mut mind.sensors[0];
        if kit.lookers == 0 || now < state.due {
            return true;
        }
        let (Some(body), [sensor, ..], true) =
            (&roster.bodies[slot], &kit.sensors[..], self.unhurried)
        else {
            return false;
        };
        let wanted = |class| roster.filter(sensor, body.class, class).is_ok();
        let (layers, mut alone) =
            (*state.layers.get_or_insert_with(|| self.crowd.layers(wanted)), true);
        self.crowd.visit(roster, layers, &sensor.sector(body), wanted, |other| {
            alone &= other as usize == slot
        });
        if alone {
            state.due = sensor.next_look(now.saturating_add(1), mind.stagger);
            (state.ran, state.finished) = (Some(now), Some(now));
            self.visits += 1;
        }
        alone
    }
}

/// Reads what a batch of agents are about to need. With no work between the reads, the CPU waits
/// for all their cache misses at once instead of for each in turn.
fn warm_heads(agents: &[Option<Agent>], roll: &Roll, start: usize) {
    let mut sum = 0;
    roll.visit(start, |slot| {
        if let Some(Agent { mind, .. }) = &agents[slot] {
            sum ^= mind.rests_until ^ u64::from(mind.sensors[0].tested_from);
        }
    });
    std::hint::black_box(sum);
}

/// The same for the rest of those that are busy.
fn warm_tracks(agents: &[Option<Agent>], busy: &[u32]) {
    let minds =
        || busy.iter().filter_map(|&slot| agents[slot as usize].as_ref()).map(|agent| &agent.mind);
    let heads = minds().fold(0, |sum, mind| {
        sum ^ mind.memory.fades() ^ mind.sensors[0].cursor ^ mind.memory.tracks.len() as u64
    });
    std::hint::black_box(minds().fold(heads, |sum, mind| sum ^ mind.memory.touch()));
}
