//! A profile as a tick reads it: times in ticks, and senses as masks. Like actors share one.

use super::sense::SLACK;
use super::{Attitude, Profile, Sensor};
use crate::geometry::Channel;
use crate::{Name, Rate, Tick, Time};

/// A set of an agent's sensors, one bit each.
pub(super) type Mask = u32;

/// Stands in a mask for what teammates have told the agent.
pub(super) const TOLD: Mask = 1 << Profile::MAX_SENSORS;

#[derive(Debug)]
pub(super) struct Kit {
    /// Its team, groups and priority are only those that the first such actor started with.
    pub(super) profile: Profile,
    pub(super) sensors: Vec<Tuned>,
    /// Each sense, and the sensors that merge into it.
    pub(super) senses: Vec<(Name, Mask)>,
    pub(super) sight: Mask,
    pub(super) sustained: Mask,
    /// The sensors with `delay` or `notice`.
    pub(super) gradual: Mask,
    /// Metres within which teammates are told, slack included.
    pub(super) share: Option<f64>,
}

#[derive(Debug)]
pub(super) struct Tuned {
    pub(super) settings: Sensor,
    pub(super) index: usize,
    pub(super) bit: Mask,
    /// Whether it tests anything by itself, rather than waiting for stimuli.
    pub(super) looks: bool,
    pub(super) listens: bool,
    pub(super) range: f64,
    pub(super) lose_range: f64,
    /// Metres over the floor within which its sense is asked, in range or not.
    pub(super) close: f64,
    /// Metres over the floor beyond which it senses nothing new.
    pub(super) reach: f64,
    pub(super) channel: Option<Channel>,
    /// At least 1.
    pub(super) every: Tick,
    pub(super) memory: Tick,
    pub(super) fresh: Tick,
    pub(super) delay: Tick,
    pub(super) notice: Tick,
    attitudes: u8,
}

impl Kit {
    pub(super) fn new(profile: &Profile, rate: Rate) -> Self {
        let tune = |(index, sensor)| Tuned::new(index, sensor, rate);
        let sensors: Vec<Tuned> = profile.sensors.iter().enumerate().map(tune).collect();
        let mask = |wanted: &dyn Fn(&Sensor) -> bool| {
            sensors.iter().filter(|sensor| wanted(&sensor.settings)).map(|sensor| sensor.bit).sum()
        };
        let mut senses: Vec<(Name, Mask)> = Vec::new();
        for name in profile.sensors.iter().map(|sensor| sensor.name) {
            if senses.iter().all(|&(other, _)| other != name) {
                senses.push((name, mask(&|sensor| sensor.name == name)));
            }
        }
        senses.push((Name::new(Sensor::SHARED), TOLD));
        let sight = mask(&|sensor| sensor.name == Sensor::SIGHT);
        let sustained = mask(&|sensor| sensor.sustained);
        let gradual = mask(&|sensor| sensor.delay + sensor.notice != Time::ZERO);
        let share = profile.share.map(|range| f64::from(range) + SLACK);
        Self { profile: profile.clone(), sensors, senses, sight, sustained, gradual, share }
    }

    /// Whether an actor with that profile can use this kit.
    pub(super) fn fits(&self, other: &Profile) -> bool {
        let Profile {
            team: _,
            groups: _,
            priority: _,
            eye: _,
            seen_at: _,
            sensors,
            slots,
            when_full,
            share,
        } = &self.profile;
        (sensors, slots, when_full, share)
            == (&other.sensors, &other.slots, &other.when_full, &other.share)
    }

    pub(super) fn mask(&self, sense: Name) -> Mask {
        self.senses.iter().find(|&&(name, _)| name == sense).map_or(0, |&(_, mask)| mask)
    }

    /// The longest memory of the sensors of a sense, if there are any.
    pub(super) fn memory(&self, sense: Name) -> Option<Tick> {
        self.each(self.mask(sense)).map(|sensor| sensor.memory).max()
    }

    /// The sensors in a mask.
    #[inline]
    pub(super) fn each(&self, mask: Mask) -> impl Iterator<Item = &Tuned> {
        let mut left = mask & !TOLD;
        std::iter::from_fn(move || {
            let sensor = self.sensors.get(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(sensor)
        })
    }
}

impl Tuned {
    fn new(index: usize, sensor: &Sensor, rate: Rate) -> Self {
        let range = f64::from(sensor.range.unwrap_or(0.0));
        let close = sensor.sense().reach().max(0.0);
        let fresh = sensor.fresh.unwrap_or(sensor.every + Time::millis(250));
        Self {
            settings: sensor.clone(),
            index,
            bit: 1 << index,
            looks: sensor.range.is_some(),
            listens: sensor.sense().senses_noises(),
            range,
            lose_range: sensor.lose_range.map_or(range, f64::from),
            close: if close > 0.0 { close + SLACK } else { f64::NEG_INFINITY },
            reach: (range.max(close) + SLACK) * (1.0 + 1e-6),
            channel: sensor.sense().channel().filter(|_| !sensor.through_walls),
            every: sensor.every.to_ticks(rate).max(1),
            memory: sensor.memory.to_ticks(rate),
            fresh: fresh.to_ticks(rate),
            delay: sensor.delay.to_ticks(rate),
            notice: sensor.notice.to_ticks(rate),
            attitudes: sensor
                .attitudes
                .iter()
                .fold(0, |bits, &attitude| bits | 1 << attitude as u8),
        }
    }

    #[inline]
    pub(super) fn accepts(&self, attitude: Attitude) -> bool {
        self.attitudes & 1 << attitude as u8 != 0
    }

    /// The first tick from `from` on in which an agent with this stagger looks.
    #[inline]
    pub(super) fn next_look(&self, from: Tick, stagger: u64) -> Tick {
        if self.every == 1 {
            return from;
        }
        let (turn, phase) = (stagger % self.every, from % self.every);
        from.saturating_add(if phase <= turn { turn - phase } else { self.every - phase + turn })
    }
}
