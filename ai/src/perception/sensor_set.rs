//! A profile as a tick reads it: times in ticks, and senses as masks. Like actors share one.

use super::roster::Perceivable;
use super::sense::SLACK;
use super::sense::sight::level;
use super::{Attitude, Profile, Sense, Sensor, Sight};
use crate::geometry::lanes::ones;
use crate::geometry::nearby::Sector;
use crate::geometry::{Channel, maths};
use crate::{Name, Rate, Tick, Time, Vec3};

/// A set of an agent's sensors, one bit each.
pub(super) type Mask = u32;

/// Stands in a mask for what teammates have told the agent.
pub(super) const TOLD: Mask = 1 << Profile::MAX_SENSORS;

#[derive(Debug)]
pub(super) struct SensorSet {
    /// Its team, groups and priority are only those that the first such actor started with.
    pub(super) profile: Profile,
    pub(super) sensors: Vec<CompiledSensor>,
    /// Each sense, and the sensors that merge into it.
    pub(super) senses: Vec<(Name, Mask)>,
    pub(super) sight: Mask,
    pub(super) sustained: Mask,
    /// The sensors that look for actors by themselves.
    pub(super) lookers: Mask,
    /// The sensors that test noises by themselves.
    pub(super) listeners: Mask,
    /// The sensors with `delay` or `notice`.
    pub(super) gradual: Mask,
    /// Metres within which teammates are told, slack included.
    pub(super) share: Option<f64>,
    /// The rule of its first sensor, if it can take [plain looks](super::tick::plain).
    pub(super) plain: Option<Sight>,
}

#[derive(Debug)]
pub(super) struct CompiledSensor {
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
    /// Outside this it senses nothing new, once it is put at the sensor and turned with it.
    pub(super) sector: Sector,
    /// Whether it sits at the eye and points the way that the actor faces.
    pub(super) centred: bool,
    pub(super) channel: Option<Channel>,
    /// At least 1.
    pub(super) every: Tick,
    pub(super) memory: Tick,
    pub(super) fresh: Tick,
    pub(super) delay: Tick,
    pub(super) notice: Tick,
    attitudes: u8,
}

impl SensorSet {
    pub(super) fn new(profile: &Profile, rate: Rate) -> Self {
        let tune = |(index, sensor)| CompiledSensor::new(index, sensor, rate);
        let sensors: Vec<CompiledSensor> = profile.sensors.iter().enumerate().map(tune).collect();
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
        let seeking = |noises| {
            mask(&|sensor| sensor.range.is_some() && sensor.sense().senses_noises() == noises)
        };
        let (lookers, listeners) = (seeking(false), seeking(true));
        let share = profile.share.map(|range| f64::from(range) + SLACK);
        let is_plain = |it: &&CompiledSensor| {
            it.centred
                && lookers == 1
                && sight & sustained & 1 == 1
                && gradual == 0
                && it.channel == Some(Channel::Sight)
                && it.settings.ignore.is_empty()
        };
        let plain = sensors.first().filter(is_plain).and_then(|it| it.settings.sense_as().cloned());
        Self {
            profile: profile.clone(),
            sensors,
            senses,
            sight,
            sustained,
            lookers,
            listeners,
            gradual,
            share,
            plain,
        }
    }

    /// Whether an actor with that profile can use this sensor set.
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
    pub(super) fn each(&self, mask: Mask) -> impl Iterator<Item = &CompiledSensor> {
        ones(mask & !TOLD).map_while(|index| self.sensors.get(index))
    }
}

/// A unit vector, turned up by so many degrees.
fn raised(facing: Vec3, degrees: f32) -> Vec3 {
    if degrees == 0.0 {
        return facing;
    }
    let (sin, cos) = maths::sin_cos_degrees(degrees.into());
    let (ahead, up, [x, _, z]) =
        (Vec3::ZERO.floor_distance(facing), f64::from(facing.y), level(facing).to_f64());
    let (ahead, up) = (ahead * cos - up * sin, ahead * sin + up * cos);
    Vec3::from_f64([x * ahead, up, z * ahead])
}

fn sector(sense: &dyn Sense, range: f64, close: f64) -> Sector {
    let disc = Sector::disc(Vec3::ZERO, range.max(close) + SLACK);
    if !(0.0..=180.0).contains(&sense.cone()) {
        return Sector { margin: f32::INFINITY, ..disc };
    }
    let (_, cos) = maths::sin_cos_degrees(sense.cone() / 2.0);
    let margin = 2.0 * (close + 2.0 * SLACK) + 1e-5 * range;
    disc.slice(cos, margin)
}

impl CompiledSensor {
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
            sector: sector(sensor.sense(), range, close),
            centred: sensor.offset == [0.0; 2] && [sensor.turn, sensor.pitch] == [0.0; 2],
            channel: sensor.sense().channel().filter(|_| !sensor.through_walls),
            every: sensor.every.to_ticks(rate).max(1),
            memory: sensor.memory.to_ticks(rate),
            // A hold ends at its memory, and what is not held can't be active.
            fresh: fresh.to_ticks(rate).min(sensor.memory.to_ticks(rate).saturating_sub(1)),
            delay: sensor.delay.to_ticks(rate),
            notice: sensor.notice.to_ticks(rate),
            attitudes: sensor
                .attitudes
                .iter()
                .fold(0, |bits, &attitude| bits | 1 << attitude as u8),
        }
    }

    /// Where it is on a body, and the way that it points.
    #[inline(always)]
    pub(super) fn mount(&self, body: &Perceivable) -> (Vec3, Vec3) {
        let (eye, facing) = (body.at_height(body.eye), body.pose.facing());
        if self.centred && facing.y == 0.0 {
            return (eye, facing);
        }
        // Taken apart, so that the common case above stays in registers.
        let [x, y, z, fx, fy, fz] = self.mount_aside(body);
        (Vec3::new(x, y, z), Vec3::new(fx, fy, fz))
    }

    fn mount_aside(&self, body: &Perceivable) -> [f32; 6] {
        let (eye, facing) = (body.at_height(body.eye), body.pose.facing());
        let Sensor { offset, turn, pitch, planar, .. } = self.settings;
        let ([x, y, z], [fx, _, fz]) = (eye.to_f64(), level(facing).to_f64());
        let [ahead, right] = offset.map(f64::from);
        let eye = Vec3::from_f64([x + fx * ahead - fz * right, y, z + fz * ahead + fx * right]);
        let facing = if turn == 0.0 { facing } else { facing.turned(turn.into()) };
        let facing = if planar { level(facing) } else { raised(facing, pitch) };
        [eye.x, eye.y, eye.z, facing.x, facing.y, facing.z]
    }

    /// The part of the floor in which it can sense something new. A tilted cone counts as a disc.
    #[inline(always)]
    pub(super) fn sector(&self, body: &Perceivable) -> Sector {
        let (centre, facing) = self.mount(body);
        if facing.y == 0.0 {
            Sector { centre, facing, ..self.sector }
        } else {
            Sector::within(centre, self.sector.reach)
        }
    }

    #[inline]
    pub(super) fn accepts(&self, attitude: Attitude) -> bool {
        self.attitudes & 1 << attitude as u8 != 0
    }

    /// The first tick from `from` on in which an agent with this stagger looks.
    #[inline]
    pub(super) fn next_look(&self, from: Tick, stagger: u64) -> Tick {
        next_look(self.every, from, stagger)
    }
}

/// The same for a sensor that looks once in `every` ticks.
#[inline]
pub(super) fn next_look(every: Tick, from: Tick, stagger: u64) -> Tick {
    if every == 1 {
        return from;
    }
    let (turn, phase) = (stagger % every, from % every);
    from.saturating_add(if phase <= turn { turn - phase } else { every - phase + turn })
}
