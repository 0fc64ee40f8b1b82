//! One sensor's pass over its candidates, and what comes of each.

use super::{Round, Scratch};
use crate::geometry::Rays;
use crate::geometry::nearby::Catch;
use crate::perception::agent::gradual::Finding;
use crate::perception::agent::memory::{Claim, Dates};
use crate::perception::agent::{Progress, SensingState};
use crate::perception::probe::Probe;
use crate::perception::roster::{Perceivable, Percept};
use crate::perception::sensor_set::{CompiledSensor, SensorSet};
use crate::perception::{Change, Encounter, HeardNoise, Look, PerceptionEvent};
use crate::{ActorId, Work};

/// An agent, while it is worked on.
pub(crate) struct Observer<'a> {
    pub(crate) body: &'a Perceivable,
    pub(crate) sensor_set: &'a SensorSet,
    pub(crate) sensing: &'a mut SensingState,
    /// What is near its first sensor, if that has been looked up already.
    pub(crate) catch: Option<Catch>,
}

/// An actor's slot, and in the lowest bit whether it is yet to pass the sensor's filters.
#[derive(Clone, Copy)]
pub(super) struct Candidate(pub(super) u32);

impl Candidate {
    #[inline(always)]
    pub(super) fn filtered(slot: u32) -> Self {
        Self(slot << 1)
    }

    #[inline(always)]
    fn slot(self) -> u32 {
        self.0 >> 1
    }

    #[inline(always)]
    fn is_filtered(self) -> bool {
        self.0 & 1 == 0
    }
}

impl<R: Rays, E: FnMut(ActorId, PerceptionEvent)> Round<'_, R, E> {
    /// Tests the actors just gathered, from the sensor's cursor up to the slot `end`, while the
    /// budget lasts.
    #[inline(always)]
    pub(crate) fn look(
        &mut self,
        observer: &mut Observer<'_>,
        sensor: &CompiledSensor,
        end: u32,
    ) -> Progress {
        let start = std::mem::take(&mut observer.sensing.sensors[sensor.index].cursor);
        for index in 0..self.scratch.near.len() {
            let candidate = Candidate(self.scratch.near[index]);
            if !(start..end.into()).contains(&candidate.slot().into()) {
                continue;
            }
            let progress = self.test(observer, sensor, candidate);
            if progress != Progress::Finished {
                observer.sensing.sensors[sensor.index].cursor = candidate.slot().into();
                return progress;
            }
        }
        Progress::Finished
    }

    #[inline(never)]
    fn test(
        &mut self,
        observer: &mut Observer<'_>,
        sensor: &CompiledSensor,
        candidate: Candidate,
    ) -> Progress {
        let Some(other) = &self.roster.bodies[candidate.slot() as usize] else {
            return Progress::Finished;
        };
        if !self.spend_candidate() {
            return Progress::Paused;
        }
        let (probe, sensed) = (
            Probe::new(self.roster, sensor, observer.body),
            observer.sensing.memory.sensed_by(sensor, candidate.slot()),
        );
        let direct = sensor.bit & observer.sensor_set.gradual == 0;
        let kept = if direct { sensed.is_some() } else { observer.sensing.keeps(sensor, other.id) };
        let mut encounter = probe.meet(other, kept);
        encounter.explains |= !direct;
        let look = match probe.screen(&encounter, (!candidate.is_filtered()).then_some(other.class))
        {
            Ok(()) if other.seen_at.is_empty() => {
                probe.sight_line(&encounter, other, self.meter, self.rays)
            }
            Ok(()) => self.test_heights(
                &mut observer.sensing.sensors[sensor.index].line,
                &probe,
                &encounter,
                other,
            ),
            Err(miss) => Look::Missed(miss),
        };
        match (look, sensed) {
            (Look::Deferred, _) => return Progress::Stalled,
            (Look::Detected, Some(place)) if direct => {
                observer.sensing.memory.sense(
                    observer.sensor_set,
                    place,
                    sensor,
                    &other.percept(),
                    Dates::of_look(self.now, 0, self.now),
                );
            }
            (Look::Detected, _) => self.find(observer, sensor, Ok(other.percept())),
            (Look::Missed(miss), _) if encounter.explains => {
                self.find(observer, sensor, Err((other.id, miss)))
            }
            (Look::Missed(_), _) => {}
        }
        Progress::Finished
    }

    /// Casts the rays to an actor that has several heights. If there are too few rays for them
    /// all, it goes on from where it `stalled`, or it might never get past the first.
    #[inline(never)]
    fn test_heights(
        &mut self,
        stalled: &mut Option<(ActorId, u32)>,
        probe: &Probe<'_>,
        encounter: &Encounter<'_>,
        other: &Perceivable,
    ) -> Look {
        let short = self.meter.left(Work::Rays) <= other.seen_at.len() as u64;
        let mut line = stalled
            .take()
            .filter(|&(who, _)| who == other.id && short)
            .map_or(0, |(_, line)| line as usize);
        let look = probe.sight_lines(encounter, other, &mut line, self.meter, self.rays);
        if look == Look::Deferred {
            *stalled = Some((other.id, line as u32));
        }
        look
    }

    /// Lists, in order, the slots of the actors within reach and of those that it would miss.
    #[inline(always)]
    pub(crate) fn gather(&mut self, observer: &mut Observer<'_>, sensor: &CompiledSensor) {
        let Scratch { crowd, near, .. } = self.scratch;
        near.clear();
        match (observer.catch, sensor.index, observer.sensing.sensors[0].layers) {
            (Some(catch), 0, Some(layers)) => {
                crowd.grid(layers).caught(catch, |slot| near.push(Candidate::filtered(slot).0));
            }
            _ => self.search(observer, sensor),
        }
        watched(observer.sensing, sensor, &mut self.scratch.near);
    }

    #[inline(never)]
    fn search(
        &mut self,
        Observer { body, sensing, .. }: &mut Observer<'_>,
        sensor: &CompiledSensor,
    ) {
        let Scratch { crowd, near, .. } = self.scratch;
        let wanted = |class| self.roster.filter(sensor, body.class, class).is_ok();
        let layers =
            *sensing.sensors[sensor.index].layers.get_or_insert_with(|| crowd.layers(wanted));
        crowd.visit(
            self.roster,
            (layers, Some(body.id.slot())),
            &sensor.sector(body),
            wanted,
            |slot| {
                near.push(Candidate::filtered(slot).0);
            },
        );
    }

    /// While a sensor waits for rays, it can still lose what has left its range or its cone.
    #[cold]
    pub(crate) fn glance(&mut self, observer: &mut Observer<'_>, sensor: &CompiledSensor) {
        let probe = Probe::new(self.roster, sensor, observer.body);
        self.scratch.near.clear();
        watched(observer.sensing, sensor, &mut self.scratch.near);
        for index in 0..self.scratch.near.len() {
            let Some(other) =
                &self.roster.bodies[Candidate(self.scratch.near[index]).slot() as usize]
            else {
                continue;
            };
            let holds = observer.sensing.memory.holds(other.id);
            if holds.found & sensor.bit == 0 && self.spend_candidate() {
                let mut encounter = probe.meet(other, observer.sensing.keeps(sensor, other.id));
                encounter.explains = true;
                if let Err(miss) = probe.screen(&encounter, Some(other.class)) {
                    self.find(observer, sensor, Err((other.id, miss)));
                }
            }
        }
    }

    /// Tests the noises from the sensor's cursor on, while the budget lasts.
    pub(crate) fn listen(
        &mut self,
        observer: &mut Observer<'_>,
        sensor: &CompiledSensor,
    ) -> Progress {
        let probe = Probe::new(self.roster, sensor, observer.body);
        let (noises, scratch) = (self.noises, &mut *self.scratch);
        let start = observer.sensing.sensors[sensor.index].cursor;
        scratch.near.clear();
        scratch.noises.visit(noises, &sensor.sector(observer.body), |it| scratch.near.push(it));
        scratch.near.retain(|&place| noises.first + u64::from(place) >= start);
        scratch.near.sort_unstable();
        for index in 0..self.scratch.near.len() {
            let place = self.scratch.near[index];
            observer.sensing.sensors[sensor.index].cursor = noises.first + u64::from(place);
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
            let (noise, made) = (waiting.noise, waiting.since.unwrap_or(self.now));
            (self.emit)(observer.body.id, PerceptionEvent::Heard { noise, muffled });
            if observer.sensing.noise.is_none_or(|latest| latest.tick <= made) {
                let until = made.saturating_add(sensor.memory);
                observer.sensing.noise = Some(HeardNoise { noise, tick: made, until });
            }
            observer.sensing.memory.note(Change::Flags);
            if let Some((percept, _)) = waiting.source
                && self.roster.get(percept.who).is_some()
                && self.now.saturating_sub(made) <= sensor.memory
            {
                self.track(
                    observer,
                    sensor,
                    &percept,
                    Dates { made, sensed: made, is_found_now: true },
                );
            }
        }
        observer.sensing.sensors[sensor.index].cursor = noises.end();
        Progress::Finished
    }

    #[inline(always)]
    fn spend_candidate(&mut self) -> bool {
        self.meter.left(Work::Candidates) > 0 && self.meter.spend(Work::Candidates)
    }

    /// Takes the result of a look, which may have to wait before it is known.
    #[inline(never)]
    pub(super) fn find(
        &mut self,
        observer: &mut Observer<'_>,
        sensor: &CompiledSensor,
        finding: Finding,
    ) {
        match &mut observer.sensing.sensors[sensor.index].gradual {
            Some(gradual) if sensor.delay > 0 => {
                gradual.delayed.push(self.now.saturating_add(sensor.delay), finding, self.metrics);
            }
            _ => self.publish(observer, sensor, finding),
        }
    }

    #[inline(always)]
    pub(crate) fn publish(
        &mut self,
        observer: &mut Observer<'_>,
        sensor: &CompiledSensor,
        finding: Finding,
    ) {
        if sensor.notice > 0
            && let Some(gradual) = &mut observer.sensing.sensors[sensor.index].gradual
        {
            gradual.awareness.look(sensor, &finding, self.now, self.metrics);
        }
        match finding {
            Ok(percept) if sensor.notice == 0 => self.track(
                observer,
                sensor,
                &percept,
                Dates::of_look(self.now, sensor.delay, self.now),
            ),
            Ok(_) => {}
            Err((who, miss)) => observer.sensing.memory.miss(sensor, who, miss),
        }
    }

    /// Makes or refreshes a track for what a sensor found.
    #[inline(always)]
    pub(crate) fn track(
        &mut self,
        observer: &mut Observer<'_>,
        sensor: &CompiledSensor,
        percept: &Percept,
        dates: Dates,
    ) {
        let seen = sensor.bit & observer.sensor_set.sight != 0;
        let Some(place) = self.admit(observer, percept, seen) else { return };
        observer.sensing.memory.sense(observer.sensor_set, place, sensor, percept, dates);
    }

    #[inline(always)]
    pub(crate) fn admit(
        &mut self,
        observer: &mut Observer<'_>,
        percept: &Percept,
        seen: bool,
    ) -> Option<usize> {
        let Observer { body, sensor_set, sensing, .. } = observer;
        let claim = || Claim {
            hostile: self.roster.is_hostile(body.class, percept.who),
            seen,
            target: sensing.target,
        };
        sensing.memory.admit(sensor_set, percept, claim, self.metrics, &mut |event| {
            (self.emit)(body.id, event)
        })
    }
}

/// Adds the slots of the actors that the sensor would miss, and puts the list in order.
#[inline(always)]
pub(super) fn watched(sensing: &SensingState, sensor: &CompiledSensor, slots: &mut Vec<u32>) {
    if slots.len() > 1 {
        slots.sort_unstable();
    }
    let mut add = |who: ActorId| {
        let filtered = Candidate::filtered(who.slot() as u32).0;
        if slots.first() != Some(&filtered)
            && let Err(place) = slots.binary_search_by_key(&filtered, |candidate| candidate & !1)
        {
            slots.insert(place, filtered | 1);
        }
    };
    for track in sensing.memory.lively().filter(|track| track.holds.active & sensor.bit != 0) {
        add(track.who());
    }
    if let Some(gradual) = &sensing.sensors[sensor.index].gradual {
        gradual.watched().for_each(add);
    }
}
