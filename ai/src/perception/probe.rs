//! One sensor's test of one actor or noise. It changes nothing but the meter, so scheduled looks
//! and explanations are the same code.

use super::roster::{Perceivable, Roster};
use super::sensor_set::CompiledSensor;
use super::{Encounter, Look, Miss, Noise};
use crate::geometry::{Channel, Ray, Rays, STOREY};
use crate::{Meter, Vec3, Work};

/// A sensor, placed in the world.
pub(super) struct Probe<'a> {
    roster: &'a Roster,
    sensor: &'a CompiledSensor,
    body: &'a Perceivable,
    pub(super) eye: Vec3,
    pub(super) facing: Vec3,
}

impl<'a> Probe<'a> {
    #[inline(always)]
    pub(super) fn new(
        roster: &'a Roster,
        sensor: &'a CompiledSensor,
        body: &'a Perceivable,
    ) -> Self {
        let (eye, facing) = sensor.mount(body);
        Self { roster, sensor, body, eye, facing }
    }

    /// One that is known to sit at the eye and point the way that the actor faces.
    #[inline(always)]
    pub(super) fn centred(
        roster: &'a Roster,
        sensor: &'a CompiledSensor,
        body: &'a Perceivable,
    ) -> Self {
        Self { roster, sensor, body, eye: body.at_height(body.eye), facing: body.pose.facing() }
    }

    /// Whether the sensor's groups and attitudes let it sense an actor of this class.
    #[inline(always)]
    pub(super) fn filter(&self, class: u32) -> Result<(), Miss> {
        self.roster.filter(self.sensor, self.body.class, class)
    }

    /// The sensor and an actor, which it may be `sensing` already.
    #[inline(always)]
    pub(super) fn meet(&self, other: &'a Perceivable, sensing: bool) -> Encounter<'a> {
        Encounter {
            subject: Some(other.id),
            groups: &self.roster.class(other.class).groups,
            position: other.pose.position(),
            range: if sensing { self.sensor.lose_range } else { self.sensor.range },
            explains: sensing,
            ..self.toward(self.eye, other.at_height(other.eye))
        }
    }

    /// The sensor and a noise, whose source has this class.
    pub(super) fn meet_noise(&self, noise: &'a Noise, class: Option<u32>) -> Encounter<'a> {
        Encounter {
            subject: noise.source,
            groups: class.map_or(&[], |class| &self.roster.class(class).groups),
            noise: Some(noise),
            ..self.toward(self.eye.with_y(self.body.pose.position().y), noise.position)
        }
    }

    #[inline(always)]
    fn toward(&self, from: Vec3, position: Vec3) -> Encounter<'a> {
        let (from, to) = (from.to_f64(), position.to_f64());
        let rise = if self.sensor.settings.planar { 0.0 } else { to[1] - from[1] };
        let offset @ [x, y, z] = [to[0] - from[0], rise, to[2] - from[2]];
        Encounter {
            observer: self.body.id,
            eye: self.eye,
            facing: self.facing,
            subject: None,
            groups: &[],
            position,
            noise: None,
            offset,
            distance: (x * x + y * y + z * z).sqrt(),
            range: self.sensor.range,
            explains: false,
        }
    }

    /// Every test that needs no ray. The filters are skipped if no `class` is given.
    #[inline(always)]
    pub(super) fn screen(&self, encounter: &Encounter<'_>, class: Option<u32>) -> Result<(), Miss> {
        if encounter.subject == Some(self.body.id) {
            return Err(Miss::Own);
        }
        class.map_or(Ok(()), |class| self.filter(class))?;
        if let Err(miss) = encounter.within(encounter.range)
            && self.eye.floor_distance(encounter.position) > self.sensor.close
        {
            return Err(miss);
        }
        self.sensor.settings.sense().test(encounter)
    }

    /// Casts the ray to the eye of an actor that passed the screen. The wall that hides it is
    /// found only if the encounter `explains`.
    #[inline(always)]
    pub(super) fn sight_line(
        &self,
        encounter: &Encounter<'_>,
        other: &Perceivable,
        meter: &mut Meter,
        rays: &mut impl Rays,
    ) -> Look {
        self.line_to(encounter, other.at_height(other.eye), meter, rays)
    }

    /// The same for each of its heights, from the one numbered `line` on, until one is clear. If
    /// the rays run out, `line` is left at the one to go on from.
    pub(super) fn sight_lines(
        &self,
        encounter: &Encounter<'_>,
        other: &Perceivable,
        line: &mut usize,
        meter: &mut Meter,
        rays: &mut impl Rays,
    ) -> Look {
        let mut first_miss = None;
        for &height in std::iter::once(&other.eye).chain(&other.seen_at).skip(*line) {
            match self.line_to(encounter, other.at_height(height), meter, rays) {
                Look::Missed(miss) => first_miss = first_miss.or(Some(miss)),
                look => return look,
            }
            *line += 1;
        }
        Look::Missed(first_miss.unwrap_or(Miss::Sense))
    }

    #[inline(always)]
    fn line_to(
        &self,
        encounter: &Encounter<'_>,
        to: Vec3,
        meter: &mut Meter,
        rays: &mut impl Rays,
    ) -> Look {
        let Some(channel) = self.sensor.channel.filter(|_| to != self.eye) else {
            return Look::Detected;
        };
        if meter.left(Work::Rays) == 0 {
            return Look::Deferred;
        }
        meter.charge(Work::Rays, 1);
        let ray = self.ray(encounter, to, channel);
        let miss = if encounter.explains {
            rays.cast(&ray).map(Miss::Blocked)
        } else {
            rays.is_blocked(&ray).then_some(Miss::Sense)
        };
        match miss {
            Some(miss) if !self.sensor.settings.sense().passes_wall(encounter) => {
                Look::Missed(miss)
            }
            _ => Look::Detected,
        }
    }

    /// The ray that decides whether a noise is muffled, if one is needed. It is level, unless the
    /// noise is above the ears or on a storey below.
    pub(super) fn sound_line(&self, encounter: &Encounter<'_>) -> Option<Ray<'a>> {
        /// Metres above a noise that is overhead at which the ray ends, so as to be over its floor.
        const LIFT: f32 = 0.5;
        let (noise, feet) = (encounter.position, self.body.pose.position());
        let height = match noise.y {
            _ if self.sensor.settings.planar || !noise.has_height() => self.eye.y,
            y if y > self.eye.y => y + LIFT,
            y if y <= feet.y - STOREY => y + self.eye.y - feet.y,
            _ => self.eye.y,
        };
        let ray = self.ray(encounter, noise.with_y(height), self.sensor.channel?);
        (ray.from != ray.to).then_some(ray)
    }

    #[inline(always)]
    pub(super) fn ray(&self, encounter: &Encounter<'_>, to: Vec3, channel: Channel) -> Ray<'a> {
        let (ignore, observer) = (&self.sensor.settings.ignore[..], Some(self.body.id));
        Ray { from: self.eye, to, channel, ignore, observer, target: encounter.subject }
    }
}
