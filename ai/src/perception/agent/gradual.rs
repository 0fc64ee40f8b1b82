//! What stands between a look and a track, for a sensor with `delay` or `notice`.

use std::collections::VecDeque;

use educe::Educe;
use serde::{Deserialize, Serialize};

use crate::base::Bounded;
use crate::perception::roster::Percept;
use crate::perception::sensor_set::CompiledSensor;
use crate::perception::{Metrics, Miss};
use crate::{ActorId, Tick};

/// The most looks that one sensor can have waiting.
const MAX_DELAYED: u64 = 1 << 18;

/// A look at one actor that was not deferred.
pub(crate) type Finding = Result<Percept, (ActorId, Miss)>;

pub(crate) fn subject(finding: &Finding) -> ActorId {
    finding.map_or_else(|(who, _)| who, |percept| percept.who)
}

/// How many actors a sensor can have part-way to its agent's `slots` tracks.
pub(crate) fn width(slots: usize) -> usize {
    2 * slots.max(16)
}

/// The looks whose results are not yet known.
#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(crate) struct Delayed {
    /// With the ticks in which they are due, in order.
    pub(super) waiting: VecDeque<(Tick, Finding)>,
    pub(super) capacity: usize,
    /// The actors that the latest look found. Only a miss of one of these is news.
    pub(crate) in_view: Bounded<ActorId>,
}

impl Delayed {
    pub(crate) fn make_room(&mut self, sensor: &CompiledSensor, slots: usize) {
        let looks = (sensor.delay / sensor.every).saturating_add(2);
        self.capacity = looks.saturating_mul(width(slots) as u64).min(MAX_DELAYED) as usize;
        self.waiting.reserve_exact(self.capacity.saturating_sub(self.waiting.len()));
        self.in_view.grow_to(width(slots));
    }

    pub(crate) fn push(&mut self, due: Tick, finding: Finding, metrics: &mut Metrics) {
        let who = subject(&finding);
        match (finding.is_ok(), self.in_view.iter().position(|&other| other == who)) {
            (false, None) => return,
            (false, Some(place)) => _ = self.in_view.remove(place),
            (true, None) if !self.in_view.push(who) => return metrics.rejected += 1,
            (true, _) => {}
        }
        if self.waiting.len() < self.capacity {
            self.waiting.push_back((due, finding));
        } else {
            metrics.overflowed += 1;
        }
    }

    pub(crate) fn pop(&mut self, now: Tick) -> Option<Finding> {
        self.waiting.pop_front_if(|(due, _)| *due <= now).map(|(_, finding)| finding)
    }

    pub(crate) fn forget(&mut self, chosen: impl Fn(ActorId) -> bool) {
        self.waiting.retain(|(_, finding)| !chosen(subject(finding)));
        self.in_view.retain(|&who| !chosen(who));
    }
}

/// A sensor's growing or dwindling awareness of one actor.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Glimpse {
    pub(crate) percept: Percept,
    /// Ticks, up to the sensor's `notice`.
    pub(super) level: f64,
    /// How many of those a tick in view adds.
    pub(crate) gain: f64,
    /// The tick up to which `level` has been worked out.
    pub(super) counted: Tick,
    /// The tick of the last look, if that found the actor.
    pub(crate) found: Option<Tick>,
    /// Whether that look has been passed on to the tracks.
    pub(super) passed: bool,
}

impl Glimpse {
    /// One that a look has just found.
    pub(super) fn new(percept: Percept, now: Tick) -> Self {
        Self { percept, level: 0.0, gain: 1.0, counted: now, found: Some(now), passed: false }
    }

    pub(crate) fn is_rising(&self) -> bool {
        self.found.is_some()
    }

    pub(crate) fn awareness(&self, sensor: &CompiledSensor) -> f64 {
        self.level / sensor.notice as f64
    }

    fn count(&mut self, sensor: &CompiledSensor, until: Tick) {
        let ticks = until.saturating_sub(self.counted);
        self.counted += ticks;
        let (ticks, full) = (ticks as f64, sensor.notice as f64);
        self.level = match (self.found, self.level + ticks * self.gain) {
            // Ten gains of a tenth fall short of one by rounding.
            (Some(_), level) if level >= full - 1e-6 => full,
            (Some(_), level) => level,
            (None, _) => (self.level - ticks).max(0.0),
        };
    }
}

#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(crate) struct Awareness {
    pub(crate) glimpses: Bounded<Glimpse>,
}

impl Awareness {
    pub(crate) fn look(
        &mut self,
        sensor: &CompiledSensor,
        finding: &Finding,
        now: Tick,
        metrics: &mut Metrics,
    ) {
        let who = subject(finding);
        if let Some(glimpse) = self.glimpses.iter_mut().find(|glimpse| glimpse.percept.who == who) {
            glimpse.count(sensor, now);
            glimpse.percept = finding.unwrap_or(glimpse.percept);
            (glimpse.found, glimpse.passed) = (finding.is_ok().then_some(now), false);
        } else if let Ok(percept) = *finding {
            let new = Glimpse::new(percept, now);
            if !self.glimpses.push(new) {
                let falling = self.glimpses.iter_mut().filter(|glimpse| !glimpse.is_rising());
                match falling.min_by(|a, b| a.level.total_cmp(&b.level)) {
                    Some(faintest) => *faintest = new,
                    None => metrics.rejected += 1,
                }
            }
        }
    }

    /// Brings each level up to date, and hands over each look at which it stands full.
    pub(crate) fn settle(
        &mut self,
        sensor: &CompiledSensor,
        now: Tick,
        mut full: impl FnMut(&Percept, Tick),
    ) {
        for glimpse in self.glimpses.iter_mut() {
            // A look vouches only for the time until the next is due. If that one is deferred the
            // level waits, and catches up if it comes while this one is still fresh.
            if let Some(found) = glimpse.found {
                glimpse.count(sensor, now.min(found.saturating_add(sensor.every)));
                if now.saturating_sub(found) > sensor.fresh {
                    (glimpse.found, glimpse.counted) = (None, now);
                } else if glimpse.level >= sensor.notice as f64 && !glimpse.passed {
                    glimpse.passed = true;
                    full(&glimpse.percept, found);
                }
            } else {
                glimpse.count(sensor, now);
            }
        }
        self.glimpses.retain(|glimpse| glimpse.is_rising() || glimpse.level > 0.0);
    }
}

#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(crate) struct Gradual {
    pub(crate) delayed: Delayed,
    pub(crate) awareness: Awareness,
}

impl Gradual {
    pub(crate) fn make_room(&mut self, sensor: &CompiledSensor, slots: usize) {
        if sensor.delay > 0 {
            self.delayed.make_room(sensor, slots);
        }
        if sensor.notice > 0 {
            self.awareness.glimpses.grow_to(width(slots));
        }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.delayed.waiting.is_empty()
            && self.delayed.in_view.is_empty()
            && self.awareness.glimpses.is_empty()
    }

    /// The actors that it must be told of if a look misses them.
    pub(crate) fn watched(&self) -> impl Iterator<Item = ActorId> {
        let rising = self.awareness.glimpses.iter().filter(|glimpse| glimpse.is_rising());
        self.delayed.in_view.iter().copied().chain(rising.map(|glimpse| glimpse.percept.who))
    }

    /// Every actor that it names.
    pub(crate) fn subjects(&self) -> impl Iterator<Item = ActorId> {
        let waiting = self.delayed.waiting.iter().map(|(_, finding)| subject(finding));
        let glimpsed = self.awareness.glimpses.iter().map(|glimpse| glimpse.percept.who);
        self.delayed.in_view.iter().copied().chain(waiting).chain(glimpsed)
    }

    /// Whether nothing in it has happened after `now`, as after a restore it might have.
    pub(crate) fn is_sound(&self, now: Tick) -> bool {
        let is_sound = |it: &Glimpse| {
            it.counted <= now && it.found <= Some(now) && it.level >= 0.0 && it.gain >= 0.0
        };
        self.awareness.glimpses.iter().all(is_sound)
    }

    /// Says whether any awareness was dropped.
    pub(crate) fn forget(&mut self, chosen: impl Fn(ActorId) -> bool) -> bool {
        let before = self.awareness.glimpses.len();
        self.delayed.forget(&chosen);
        self.awareness.glimpses.retain(|glimpse| !chosen(glimpse.percept.who));
        self.awareness.glimpses.len() < before
    }
}
