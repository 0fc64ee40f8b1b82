//! Looks that are asked for rather than scheduled. None changes what an agent knows.

use crate::geometry::{Hit, Rays};
use crate::perception::probe::Probe;
use crate::perception::roster::Perceivable;
use crate::perception::sensor_set::CompiledSensor;
use crate::perception::{Encounter, Look, Miss, Noise, Percepts, SensorStatus, Sight};
use crate::{ActorId, Meter, Name, Pose, Vec3, Work};

/// What one sensor would make of an actor or a noise if it tested that now, and by what margin.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Explanation<'a> {
    /// The sensor, and whether the schedule or the budget is keeping it from looking.
    pub status: SensorStatus<'a>,
    /// The answer, before any `delay` or `notice`. It is never deferred.
    pub look: Look,
    /// Metres to the subject.
    pub distance: f64,
    /// The sensor's range in force.
    pub range: f64,
    /// Degrees between the way that the sensor points and the subject.
    pub off_axis: f64,
    /// Whether the subject is within the range and, for sight, the cone. What is found all the same
    /// is in a `near` zone.
    pub in_field: bool,
    /// How full this sensor's own meter for the subject is, from 0 to 1. It is 0 with no `notice`.
    pub awareness: f64,
}

/// The result of [`Percepts::pick_visible`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pick {
    /// The best of the candidates that were tested.
    pub best: Option<ActorId>,
    /// Whether the budget lasted to the end of them.
    pub complete: bool,
}

impl<'a> Percepts<'a> {
    /// What each sensor that looks for actors would make of this one. It spends no budget.
    pub fn explain(&self, who: ActorId, rays: &mut impl Rays) -> Vec<Explanation<'a>> {
        let Some(other) = self.roster.get(who) else { return Vec::new() };
        let explain = |sensor| {
            let (encounter, look) = self.look_at(sensor, other, &mut Meter::default(), rays);
            self.explanation(sensor, &encounter, look)
        };
        self.sensor_set
            .sensors
            .iter()
            .filter(|sensor| sensor.looks && !sensor.listens)
            .map(explain)
            .collect()
    }

    /// Whether a sensor of that sense, or of any, would find the actor if it stood at another point.
    /// It spends no budget.
    pub fn would_find(
        &self,
        who: ActorId,
        at: Vec3,
        sense: Option<Name>,
        rays: &mut impl Rays,
    ) -> bool {
        let Some(other) = self.roster.get(who) else { return false };
        let Ok(pose) = Pose::new(at, Vec3::EAST) else { return false };
        let moved = Perceivable { pose, ..other.clone() };
        let mut sensors = self.sensor_set.sensors.iter().filter(|it| it.looks && !it.listens);
        sensors.any(|sensor| {
            let (probe, is_kept) =
                (Probe::new(self.roster, sensor, self.body), self.sensing.keeps(sensor, who));
            let encounter = Encounter { explains: false, ..probe.meet(&moved, is_kept) };
            sense.is_none_or(|sense| sensor.settings.name == sense)
                && probe.screen(&encounter, Some(moved.class)).is_ok()
                && probe.sight_lines(&encounter, &moved, &mut 0, &mut Meter::default(), rays)
                    == Look::Detected
        })
    }

    /// What each sensor that listens would make of this noise. It spends no budget.
    pub fn explain_noise(&self, noise: &Noise, rays: &mut impl Rays) -> Vec<Explanation<'a>> {
        let class = noise.source.and_then(|source| self.roster.get(source)).map(|body| body.class);
        let explain = |sensor: &'a CompiledSensor| {
            let probe = Probe::new(self.roster, sensor, self.body);
            let encounter = probe.meet_noise(noise, class);
            let stops = |_: &Hit| !sensor.settings.sense().passes_wall(&encounter);
            let miss = probe.screen(&encounter, class).err().or_else(|| {
                rays.cast(&probe.sound_line(&encounter)?).filter(stops).map(Miss::Blocked)
            });
            self.explanation(sensor, &encounter, miss.map_or(Look::Detected, Look::Missed))
        };
        self.sensor_set
            .sensors
            .iter()
            .filter(|sensor| sensor.looks && sensor.listens)
            .map(explain)
            .collect()
    }

    fn explanation(
        &self,
        sensor: &'a CompiledSensor,
        encounter: &Encounter<'_>,
        look: Look,
    ) -> Explanation<'a> {
        let Encounter { distance, range, subject, .. } = *encounter;
        let gradual = self.sensing.sensors[sensor.index].gradual.iter();
        let mut glimpses = gradual.flat_map(|gradual| gradual.awareness.glimpses.iter());
        let glimpse = glimpses.find(|glimpse| Some(glimpse.percept.who) == subject);
        Explanation {
            status: self.status(sensor),
            look,
            distance,
            range,
            off_axis: encounter.off_axis(),
            in_field: encounter.within(range).is_ok()
                && sensor.settings.sense_as::<Sight>().is_none_or(|sight| sight.in_cone(encounter)),
            awareness: glimpse.map_or(0.0, |glimpse| glimpse.awareness(sensor)),
        }
    }

    /// The actors in its view, walls or no walls, lowest id first. It casts no ray, and tests
    /// every actor there is.
    pub fn in_view(&self) -> impl Iterator<Item = ActorId> + use<'a> {
        let percepts = *self;
        let shows = move |other: &&'a Perceivable| {
            percepts.eyes().any(|sensor| {
                let (probe, encounter) = percepts.meet(sensor, other);
                probe.screen(&Encounter { explains: false, ..encounter }, Some(other.class)).is_ok()
            })
        };
        self.roster.bodies.iter().flatten().filter(shows).map(|body| body.id)
    }

    /// Whether it can see an actor now, for a candidate and the rays that that takes. If all of
    /// its sensors miss, the first one's reason is given. There is no answer if it has no sight, is
    /// disabled, or the actor is gone.
    pub fn look(&self, who: ActorId, meter: &mut Meter, rays: &mut impl Rays) -> Option<Look> {
        self.eyes().next().and(self.roster.get(who))?;
        if meter.spend(Work::Candidates) {
            self.sight_of(who, meter, rays)
        } else {
            Some(Look::Deferred)
        }
    }

    fn sight_of(&self, who: ActorId, meter: &mut Meter, rays: &mut impl Rays) -> Option<Look> {
        let (other, mut first_miss) = (self.roster.get(who)?, None);
        for sensor in self.eyes() {
            match self.look_at(sensor, other, meter, rays).1 {
                miss @ Look::Missed(_) => first_miss = first_miss.or(Some(miss)),
                look => {
                    meter.defer(Work::Rays, (look == Look::Deferred).into());
                    return Some(look);
                }
            }
        }
        first_miss
    }

    fn eyes(&self) -> impl Iterator<Item = &'a CompiledSensor> + use<'a> {
        self.sensor_set.each(if self.is_enabled() { self.sensor_set.sight } else { 0 })
    }

    /// Of some actors, each with a priority, the one of highest finite priority that it can see
    /// now; ties go to the lowest id. Each costs a candidate, and rays only if it could win. The
    /// scan stops at the first deferral, so under a limit on candidates they may be endless.
    pub fn pick_visible(
        &self,
        candidates: impl IntoIterator<Item = (ActorId, f32)>,
        meter: &mut Meter,
        rays: &mut impl Rays,
    ) -> Pick {
        let mut best: Option<(ActorId, f32)> = None;
        let complete = candidates.into_iter().all(|(who, priority)| {
            if !meter.spend(Work::Candidates) {
                return false;
            }
            let wins = priority.is_finite()
                && best.is_none_or(|(id, top)| priority > top || (priority == top && who < id));
            match wins.then(|| self.sight_of(who, meter, rays)).flatten() {
                Some(Look::Deferred) => return false,
                Some(Look::Detected) => best = Some((who, priority)),
                _ => {}
            }
            true
        });
        Pick { best: best.map(|(who, _)| who), complete }
    }

    fn meet(
        &self,
        sensor: &'a CompiledSensor,
        other: &'a Perceivable,
    ) -> (Probe<'a>, Encounter<'a>) {
        let probe = Probe::new(self.roster, sensor, self.body);
        let encounter = probe.meet(other, self.sensing.keeps(sensor, other.id));
        (probe, Encounter { explains: true, ..encounter })
    }

    fn look_at(
        &self,
        sensor: &'a CompiledSensor,
        other: &'a Perceivable,
        meter: &mut Meter,
        rays: &mut impl Rays,
    ) -> (Encounter<'a>, Look) {
        let (probe, encounter) = self.meet(sensor, other);
        match probe.screen(&encounter, Some(other.class)) {
            Ok(()) => (encounter, probe.sight_lines(&encounter, other, &mut 0, meter, rays)),
            Err(miss) => (encounter, Look::Missed(miss)),
        }
    }
}
