//! One sensor's pass over its candidates, and what comes of each.

use super::agent::{Mind, Progress};
use super::gradual::Finding;
use super::kit::{Kit, Tuned};
use super::probe::Probe;
use super::roster::{Body, Percept};
use super::tick::{Round, Scratch};
use super::{Change, HeardNoise, Look, PerceptionEvent};
use crate::geometry::Rays;
use crate::{ActorId, Tick, Work};

/// An agent, while it is worked on.
pub(super) struct Observer<'a> {
    pub(super) body: &'a Body,
    pub(super) kit: &'a Kit,
    pub(super) mind: &'a mut Mind,
}

impl<R: Rays, E: FnMut(ActorId, PerceptionEvent)> Round<'_, R, E> {
    /// Tests the actors just gathered, from the sensor's cursor up to the slot `end`, while the
    /// budget lasts.
    #[inline(never)]
    pub(super) fn look(
        &mut self,
        observer: &mut Observer<'_>,
        sensor: &Tuned,
        end: u32,
    ) -> Progress {
        let probe = Probe::new(self.roster, sensor, observer.body);
        let state = &mut observer.mind.sensors[sensor.index];
        let (start, stalled_on) = (std::mem::take(&mut state.cursor), state.line.take());
        for index in 0..self.scratch.near.len() {
            let slot = self.scratch.near[index];
            let wanted =
                u64::from(slot) >= start && slot < end && slot as usize != observer.body.id.slot();
            let Some(other) = self.roster.bodies[slot as usize].as_ref().filter(|_| wanted) else {
                continue;
            };
            if !self.spend_candidate() {
                observer.mind.sensors[sensor.index].cursor = slot.into();
                return Progress::Paused;
            }
            let sensing = observer.mind.memory.holds(other.id).active & sensor.bit != 0;
            let mut encounter = probe.meet(other, sensing);
            let watched = sensing || observer.mind.sensors[sensor.index].gradual.is_some();
            encounter.explains = watched;
            // What the index found has passed the filters; what is merely watched may not have.
            let screened = probe.screen(&encounter, watched.then_some(other.class));
            let mut line = match stalled_on {
                Some((who, line))
                    if who == other.id
                        && self.meter.left(Work::Rays) <= other.seen_at.len() as u64 =>
                {
                    line as usize
                }
                _ => 0,
            };
            let look = match screened {
                Ok(()) => probe.sight_lines(&encounter, other, &mut line, self.meter, self.rays),
                Err(miss) => Look::Missed(miss),
            };
            match look {
                Look::Detected => self.find(observer, sensor, Ok(other.percept())),
                Look::Missed(miss) if watched => self.find(observer, sensor, Err((other.id, miss))),
                Look::Missed(_) => {}
                Look::Deferred => {
                    let state = &mut observer.mind.sensors[sensor.index];
                    (state.cursor, state.line) = (slot.into(), Some((other.id, line as u32)));
                    return Progress::Stalled;
                }
            }
        }
        Progress::Finished
    }

    /// Lists, in order, the slots of the actors within reach and of those that it would miss.
    #[inline(always)]
    pub(super) fn gather(&mut self, observer: &mut Observer<'_>, sensor: &Tuned) {
        let (Scratch { crowd, near, .. }, Observer { body, mind, .. }) =
            (&mut *self.scratch, observer);
        let wanted = |class| self.roster.filter(sensor, body.class, class).is_ok();
        let layers = *mind.sensors[sensor.index].layers.get_or_insert_with(|| crowd.layers(wanted));
        near.clear();
        crowd.gather(self.roster, layers, &sensor.sector(body), wanted, near);
        watched(mind, sensor, near);
    }

    /// While a sensor waits for rays, it can still lose what has left its range or its cone.
    #[cold]
    pub(super) fn glance(&mut self, observer: &mut Observer<'_>, sensor: &Tuned) {
        let probe = Probe::new(self.roster, sensor, observer.body);
        self.scratch.near.clear();
        watched(observer.mind, sensor, &mut self.scratch.near);
        for index in 0..self.scratch.near.len() {
            let Some(other) = &self.roster.bodies[self.scratch.near[index] as usize] else {
                continue;
            };
            let holds = observer.mind.memory.holds(other.id);
            if holds.found & sensor.bit == 0 && self.spend_candidate() {
                let mut encounter = probe.meet(other, holds.active & sensor.bit != 0);
                encounter.explains = true;
                if let Err(miss) = probe.screen(&encounter, Some(other.class)) {
                    self.find(observer, sensor, Err((other.id, miss)));
                }
            }
        }
    }

    /// Tests the noises from the sensor's cursor on, while the budget lasts.
    pub(super) fn listen(&mut self, observer: &mut Observer<'_>, sensor: &Tuned) -> Progress {
        let probe = Probe::new(self.roster, sensor, observer.body);
        let (noises, scratch) = (self.noises, &mut *self.scratch);
        let start = observer.mind.sensors[sensor.index].cursor;
        scratch.near.clear();
        scratch.noises.gather(noises, &sensor.sector(observer.body), &mut scratch.near);
        scratch.near.retain(|&place| noises.first + u64::from(place) >= start);
        scratch.near.sort_unstable();
        for index in 0..self.scratch.near.len() {
            let place = self.scratch.near[index];
            observer.mind.sensors[sensor.index].cursor = noises.first + u64::from(place);
            if !self.spend_candidate() {
                return Progress::Paused;
            }
            let waiting = &noises.waiting[place as usize];
            let class = waiting.source.map(|(_, class)| class);
            let encounter = probe.meet_noise(&waiting.noise, class);
            if probe.screen(&encounter, class).is_err() {
                continue;
            }
            let muffled = match probe.sound_line(&encounter) {
                Some(_) if self.meter.left(Work::Rays) == 0 => return Progress::Stalled,
                Some(ray) => self.meter.spend(Work::Rays) && self.rays.is_blocked(&ray),
                None => false,
            };
            if muffled && !sensor.settings.sense().passes_wall(&encounter) {
                continue;
            }
            let (noise, until) = (waiting.noise, self.now.saturating_add(sensor.memory));
            (self.emit)(observer.body.id, PerceptionEvent::Heard { noise, muffled });
            observer.mind.noise = Some(HeardNoise { noise, tick: self.now, until });
            observer.mind.memory.note(Change::Flags);
            if let Some((percept, _)) =
                waiting.source.filter(|(percept, _)| self.roster.get(percept.who).is_some())
            {
                self.track(observer, sensor, &percept, self.now);
            }
        }
        observer.mind.sensors[sensor.index].cursor = noises.end();
        Progress::Finished
    }

    #[inline(always)]
    fn spend_candidate(&mut self) -> bool {
        self.meter.left(Work::Candidates) > 0 && self.meter.spend(Work::Candidates)
    }

    /// Takes the result of a look, which may have to wait before it is known.
    #[inline(always)]
    fn find(&mut self, observer: &mut Observer<'_>, sensor: &Tuned, finding: Finding) {
        match &mut observer.mind.sensors[sensor.index].gradual {
            Some(gradual) if sensor.delay > 0 => {
                gradual.delayed.push(self.now.saturating_add(sensor.delay), finding, self.metrics);
            }
            _ => self.publish(observer, sensor, finding),
        }
    }

    #[inline(always)]
    pub(super) fn publish(
        &mut self,
        observer: &mut Observer<'_>,
        sensor: &Tuned,
        finding: Finding,
    ) {
        if sensor.notice > 0
            && let Some(gradual) = &mut observer.mind.sensors[sensor.index].gradual
        {
            gradual.awareness.look(sensor, &finding, self.now, self.metrics);
        }
        match finding {
            Ok(percept) if sensor.notice == 0 => self.track(observer, sensor, &percept, self.now),
            Ok(_) => {}
            Err((who, miss)) => observer.mind.memory.miss(sensor, who, miss),
        }
    }

    /// Makes or refreshes a track for what a sensor found in the tick `when`.
    #[inline(always)]
    pub(super) fn track(
        &mut self,
        observer: &mut Observer<'_>,
        sensor: &Tuned,
        percept: &Percept,
        when: Tick,
    ) {
        if let Some(place) = self.admit(observer, percept) {
            observer.mind.memory.sense(observer.kit, place, sensor, percept, (when, self.now));
        }
    }

    #[inline(always)]
    pub(super) fn admit(
        &mut self,
        observer: &mut Observer<'_>,
        percept: &Percept,
    ) -> Option<usize> {
        let Observer { body, kit, mind } = observer;
        let hostile = || self.roster.is_hostile(body.class, percept.who);
        mind.memory
            .admit(kit, percept, hostile, self.metrics, &mut |event| (self.emit)(body.id, event))
    }
}

/// Adds the slots of the actors that the sensor would miss, and puts the list in order.
#[inline(always)]
fn watched(mind: &Mind, sensor: &Tuned, slots: &mut Vec<u32>) {
    if slots.len() > 1 {
        slots.sort_unstable();
    }
    let mut add = |who: ActorId| {
        if let Err(place) = slots.binary_search(&(who.slot() as u32)) {
            slots.insert(place, who.slot() as u32);
        }
    };
    for track in mind.memory.lively().filter(|track| track.holds.active & sensor.bit != 0) {
        add(track.who());
    }
    if let Some(gradual) = &mind.sensors[sensor.index].gradual {
        gradual.watched().for_each(add);
    }
}
