//! One tick: memories age, sensors sense, stimuli and teammates' words arrive, and each agent
//! reports what changed and chooses its target.

mod batch;
pub(super) mod plain;
pub(super) mod rest;
pub(super) mod schedule;
pub(super) mod sharing;
pub(super) mod sweep;

use serde::{Deserialize, Serialize};

use self::batch::{BATCH, Batch, Busy, Roll};
use self::plain::Sightlines;
use self::rest::{Calm, Ears};
use self::schedule::{Queues, Ticket};
use self::sharing::{Echoes, Reports};
use self::sweep::Observer;
use super::agent::Agent;
use super::agent::memory::Dates;
use super::crowd::Crowd;
use super::noises::{NoiseIndex, Noises};
use super::roster::{Percept, Roster};
use super::{Change, Loss, Metrics, Perception, PerceptionEvent, TargetPolicy};
use crate::geometry::Rays;
use crate::{ActorId, Meter, Name, Tick, Time, Work};

/// How long a noise waits for listeners that have not had their turn.
const NOISE_LIFETIME: Time = Time::secs(5);

/// The cache is asked for an agent's tracks this many turns before its own, and as many before that
/// for what says where they are.
const TURNS_AHEAD: usize = 6;

/// What a tick works out afresh, kept only for its storage.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub(super) crowd: Crowd,
    pub(super) noises: NoiseIndex,
    pub(super) roll: Roll,
    /// The candidates of the sensor in hand.
    pub(super) near: Vec<u32>,
    pub(super) batch: Batch,
    pub(super) sightlines: Sightlines,
    pub(super) echoes: Echoes,
}

/// A percept that is on its way to one agent's sense.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Message {
    pub(super) agent: ActorId,
    pub(super) sense: Name,
    pub(super) percept: Percept,
}

/// One tick under way.
pub(super) struct Round<'a, R, E> {
    pub(super) now: Tick,
    /// The tick that ran last.
    before: Tick,
    pub(super) roster: &'a Roster,
    pub(super) noises: &'a Noises,
    pub(super) queues: &'a mut Queues,
    pub(super) scratch: &'a mut Scratch,
    pub(super) metrics: &'a mut Metrics,
    pub(super) meter: &'a mut Meter,
    pub(super) rays: &'a mut R,
    pub(super) emit: &'a mut E,
    /// The sensor that was cut short by the last candidate test.
    pub(super) paused: Option<Ticket>,
    /// The number of the first noise that some listener is known not to have tested.
    pub(super) untested: u64,
    policy: Option<&'a dyn TargetPolicy>,
    reports: &'a mut Reports,
    changed: &'a mut Vec<(ActorId, Change)>,
}

impl Perception {
    /// Runs the tick numbered `now`, within what `meter` has left, and allocates nothing. Ticks
    /// may be skipped. A tick that is no later than the last is a pause, and changes nothing.
    pub fn tick(
        &mut self,
        now: Tick,
        meter: &mut Meter,
        rays: &mut impl Rays,
        emit: &mut impl FnMut(ActorId, PerceptionEvent),
    ) {
        self.changed.clear();
        if self.shared.now >= Some(now) {
            return;
        }
        let before = self.shared.now.unwrap_or(now);
        self.prepare(now);
        let Self { shared, agents, scratch, changed, policy, .. } = self;
        let (checks, cast) = (meter.used(Work::Candidates), meter.used(Work::Rays));
        let mut round = Round {
            now,
            before,
            roster: &shared.roster,
            noises: &shared.noises,
            queues: &mut shared.queues,
            scratch,
            metrics: &mut shared.metrics,
            meter,
            rays,
            emit,
            paused: None,
            untested: u64::MAX,
            policy: policy.as_deref(),
            reports: &mut shared.reports,
            changed,
        };
        round.run_all(agents, &shared.stimuli);
        let untested = round.untested;
        shared.noises.drop_before(untested);
        shared.stimuli.clear();
        shared.metrics.checks += meter.used(Work::Candidates) - checks;
        shared.metrics.rays += meter.used(Work::Rays) - cast;
    }

    #[inline(always)]
    fn prepare(&mut self, now: Tick) {
        let shared = &mut self.shared;
        shared.now = Some(now);
        self.scratch.crowd.update(&shared.roster);
        if shared.queues.untidy {
            shared.queues.tidy(&self.agents);
        }
        if !shared.noises.waiting.is_empty() {
            shared.metrics.expired += shared.noises.age(now, NOISE_LIFETIME.to_ticks(self.rate));
        }
        self.scratch.noises.current = false;
    }
}

impl<'a, R: Rays, E: FnMut(ActorId, PerceptionEvent)> Round<'a, R, E> {
    fn run_all(&mut self, agents: &mut [Option<Agent>], stimuli: &[Message]) {
        let is_clear = self.queues.turns.is_empty() && self.queues.rays.is_empty();
        // The round goes on from where the queue ended, or low slots would get every spare turn.
        let reached = self.catch_up(agents);
        // Agents settle by slot. With no messages to wait for, and a round that starts at the
        // first slot, each does so while it is still in the cache.
        let quiet = stimuli.is_empty() && self.reports.waiting.is_empty() && reached == 0;
        for (first, end) in [(reached, agents.len()), (0, reached)] {
            for start in (first - first % BATCH..end).step_by(BATCH) {
                if self.scratch.roll.words(start).all(|(_, bits)| bits == 0) {
                    continue;
                }
                self.sort_out(agents, start, is_clear);
                if self.scratch.batch.busy().is_empty() {
                    continue;
                }
                (0..2 * TURNS_AHEAD)
                    .for_each(|number| self.scratch.batch.fetch_memory(agents, number));
                self.foresee();
                (0..TURNS_AHEAD).for_each(|number| self.scratch.batch.fetch_tracks(agents, number));
                for number in 0..self.scratch.batch.busy().len() {
                    self.scratch.batch.fetch_memory(agents, number + 2 * TURNS_AHEAD);
                    self.scratch.batch.fetch_tracks(agents, number + TURNS_AHEAD);
                    let busy = self.scratch.batch.busy()[number];
                    if busy.plain.is_some() {
                        self.attend_plainly(agents, busy, number, quiet);
                    } else if (first..end).contains(&(busy.slot as usize)) {
                        self.attend(agents, busy, quiet);
                    }
                }
            }
        }
        self.close_queues(agents);
        if !quiet {
            stimuli.iter().for_each(|stimulus| self.stimulate(agents, stimulus));
            self.pass_on_reports(agents);
            for slot in 0..agents.len() {
                if agents[slot].as_ref().is_some_and(|agent| agent.sensing.aged == Some(self.now))
                    && let Some(mut observer) = self.observer(agents, slot)
                {
                    self.settle(&mut observer);
                }
            }
        }
    }

    /// `is_clear` is whether the tick began with no sensor waiting.
    #[inline(always)]
    fn sort_out(&mut self, agents: &mut [Option<Agent>], start: usize, is_clear: bool) {
        let Scratch { crowd, roll, batch, noises: index, .. } = self.scratch;
        let plenty = |work| self.meter.left(work) > u32::MAX.into();
        let unhurried = plenty(Work::Sensors) && plenty(Work::Candidates);
        let at_ease = is_clear && unhurried && plenty(Work::Rays);
        let ears = Ears { noises: self.noises, index, visits: 0 };
        let mut calm = Calm { now: self.now, roster: self.roster, crowd, ears, unhurried, at_ease };
        let visits = calm.sort_out(agents, (roll, start), batch);
        self.meter.charge(Work::Sensors, visits);
    }

    #[inline(always)]
    fn attend_plainly(
        &mut self,
        agents: &mut [Option<Agent>],
        busy: Busy,
        number: usize,
        settles: bool,
    ) {
        let slot = busy.slot as usize;
        let (Some(Agent { sensor_set, sensing }), Some(body)) =
            (&mut agents[slot], &self.roster.bodies[slot])
        else {
            return;
        };
        let mut observer = Observer { body, sensor_set, sensing, catch: None };
        if !busy.rests {
            self.age(&mut observer);
        }
        match self.look_plainly(&mut observer, number, busy.rests) {
            None if busy.rests => return,
            None => {}
            Some(stop) => {
                if busy.rests {
                    self.age(&mut observer);
                }
                self.look_on(
                    Observer { sensing: &mut *observer.sensing, ..observer },
                    number,
                    stop,
                );
            }
        }
        if busy.listens {
            self.offer_noises(&mut Observer { sensing: &mut *observer.sensing, ..observer });
        }
        if settles {
            self.settle(&mut observer);
        }
    }

    #[inline(never)]
    fn attend(&mut self, agents: &mut [Option<Agent>], busy: Busy, settles: bool) {
        let Some(mut observer) = self.observer(agents, busy.slot as usize) else { return };
        observer.catch = busy.catch;
        self.offer_turns(&mut observer);
        if busy.listens {
            self.offer_noises(&mut observer);
        }
        if observer.sensor_set.gradual != 0 {
            self.mature(&mut observer);
        }
        if settles {
            self.settle(&mut observer);
        }
    }

    /// The agent in a slot, brought up to this tick, unless it is disabled or can know nothing.
    #[inline(always)]
    pub(super) fn observer<'b>(
        &mut self,
        agents: &'b mut [Option<Agent>],
        slot: usize,
    ) -> Option<Observer<'b>>
    where
        'a: 'b,
    {
        let Agent { sensor_set, sensing } = agents[slot].as_mut()?;
        if sensing.aged.is_none() {
            sensing.born.get_or_insert(self.now);
            if !sensing.enabled || sensing.memory.tracks.capacity() == 0 {
                self.scratch.roll.remove(slot);
                return None;
            }
            for (state, sensor) in sensing.sensors.iter_mut().zip(&sensor_set.sensors) {
                state.due = sensor.next_look(self.now, sensing.stagger);
            }
        }
        let body = self.roster.bodies[slot].as_ref()?;
        let mut observer = Observer { body, sensor_set, sensing, catch: None };
        if observer.sensing.aged != Some(self.now) {
            if observer.sensing.revision != self.roster.revision {
                self.review(&mut observer);
            }
            self.age(&mut observer);
        }
        Some(observer)
    }

    #[inline(always)]
    fn age(&mut self, observer: &mut Observer<'_>) {
        let Observer { body, sensor_set, sensing, .. } = observer;
        (sensing.aged, sensing.rests_until) = (Some(self.now), 0);
        sensing.memory.age(sensor_set, self.now, &mut |event| (self.emit)(body.id, event));
        if sensor_set.listeners != 0
            && sensing.noise.take_if(|heard| self.now >= heard.until).is_some()
        {
            sensing.memory.note(Change::Flags);
        }
    }

    /// Catches up with who has despawned or changed sides.
    #[cold]
    fn review(&mut self, Observer { body, sensor_set, sensing, .. }: &mut Observer<'_>) {
        let roster = self.roster;
        sensing.revision = roster.revision;
        sensing.forget(
            sensor_set,
            Loss::Despawned,
            |who| roster.get(who).is_none(),
            &mut |event| (self.emit)(body.id, event),
        );
        sensing.sensors.iter_mut().for_each(|state| state.layers = None);
        for place in 0..sensing.memory.tracks.len() {
            let track = &mut sensing.memory.tracks[place];
            if track.hostile != roster.is_hostile(body.class, track.who()) {
                track.hostile ^= true;
                sensing.memory.note(Change::Flags);
            }
        }
    }

    /// Publishes the delayed looks that are due, and moves awareness on.
    #[inline(never)]
    fn mature(&mut self, observer: &mut Observer<'_>) {
        for sensor in observer.sensor_set.each(observer.sensor_set.gradual) {
            let index = sensor.index;
            while let Some(finding) = observer.sensing.sensors[index]
                .gradual
                .as_mut()
                .and_then(|gradual| gradual.delayed.pop(self.now))
            {
                self.publish(observer, sensor, finding);
            }
            let Some(mut gradual) = observer.sensing.sensors[index].gradual.take() else {
                continue;
            };
            if !gradual.awareness.glimpses.is_empty() {
                observer.sensing.memory.note(Change::Refreshed);
                gradual.awareness.settle(sensor, self.now, |percept, when| {
                    self.track(
                        observer,
                        sensor,
                        percept,
                        Dates::of_look(when, sensor.delay, self.now),
                    )
                });
            }
            observer.sensing.sensors[index].gradual = Some(gradual);
        }
    }

    fn stimulate(
        &mut self,
        agents: &mut [Option<Agent>],
        &Message { agent, sense, percept }: &Message,
    ) {
        let (Some(_), Some(source)) = (self.roster.get(agent), self.roster.get(percept.who)) else {
            return;
        };
        let Some(mut observer) = self.observer(agents, agent.slot()) else { return };
        for sensor in observer.sensor_set.each(observer.sensor_set.mask(sense)) {
            if self.roster.filter(sensor, observer.body.class, source.class).is_ok() {
                self.track(&mut observer, sensor, &percept, Dates::of_look(self.now, 0, self.now));
            }
        }
    }

    #[inline(always)]
    fn settle(&mut self, Observer { body, sensor_set, sensing, .. }: &mut Observer<'_>) {
        let emit = &mut |event| (self.emit)(body.id, event);
        sensing.memory.settle(sensor_set, self.now, emit);
        if sensing.memory.change == Some(Change::Flags) || self.policy.is_some() {
            sensing.choose_target(body, self.now, self.policy, emit);
        }
        if self.policy.is_none() || sensing.memory.tracks.is_empty() {
            sensing.rests_until = sensing.rest(sensor_set);
        }
        let Some(change) = sensing.memory.change.take() else { return };
        self.changed.push((body.id, change));
        if sensor_set.share.is_some() {
            self.reports.gather(body.id, sensor_set, &sensing.memory, self.now);
        }
    }
}
