//! Perception to and from the named model.

use crate::base::has_headroom;
use crate::perception::agent::Agent;
use crate::perception::noises::Waiting;
use crate::perception::roster::Percept;
use crate::perception::sensor_set::{CompiledSensor, SensorSet};
use crate::perception::tick::Message;
use crate::perception::tick::sharing::Report;
use crate::perception::{Attitude, Change, HeardNoise, Loss, Metrics, Noise};
use crate::perception::{Perception, PerceptionEvent};
use crate::saved::{self, Counts, Times};
use crate::{ActorId, Error, Name, SnapshotFault, Tick};

impl From<Percept> for saved::Percept {
    fn from(Percept { who, position, priority, travelled }: Percept) -> Self {
        Self { who, position, priority, travelled }
    }
}

impl TryFrom<saved::Percept> for Percept {
    type Error = Error;

    fn try_from(saved: saved::Percept) -> Result<Self, Error> {
        let saved::Percept { who, position, priority, travelled } = saved;
        let is_finite = position.is_finite() && priority.is_finite() && travelled.is_finite();
        let percept = Self { who, position, priority, travelled };
        is_finite.then_some(percept).ok_or(SnapshotFault::Damaged.into())
    }
}

impl From<Noise> for saved::Noise {
    fn from(Noise { position, radius, category, source, name }: Noise) -> Self {
        Self { position, radius, category, source, name }
    }
}

impl TryFrom<saved::Noise> for Noise {
    type Error = Error;

    fn try_from(saved: saved::Noise) -> Result<Self, Error> {
        let saved::Noise { position, radius, category, source, name } = saved;
        crate::perception::profile::length("a noise's radius", radius)?;
        Ok(Self {
            position: position.finite("a noise's position")?,
            radius,
            category,
            source,
            name,
        })
    }
}

impl Metrics {
    fn named(&mut self) -> [(&'static str, &mut u64); 8] {
        [
            ("checks", &mut self.checks),
            ("sensor_rays", &mut self.rays),
            ("deferred_looks", &mut self.deferred),
            ("evicted", &mut self.evicted),
            ("rejected", &mut self.rejected),
            ("overflowed", &mut self.overflowed),
            ("expired", &mut self.expired),
            ("longest_wait", &mut self.longest_wait),
        ]
    }
}

impl Perception {
    pub(crate) fn describe_news(&self, totals: &mut Counts) -> saved::News {
        let (shared, roster) = (&self.shared, &self.shared.roster);
        totals.extend({ shared.metrics }.named().map(|(name, count)| (name.into(), *count)));
        let attitude = |&(one, other, attitude): &(Name, Name, Attitude)| match attitude {
            Attitude::Hostile => (one, other, saved::Attitude::Hostile),
            Attitude::Neutral => (one, other, saved::Attitude::Neutral),
            Attitude::Friendly => (one, other, saved::Attitude::Friendly),
        };
        let source = |(percept, class): (Percept, u32)| {
            let class = roster.class(class);
            saved::Source {
                percept: percept.into(),
                team: class.team,
                groups: class.groups.clone(),
            }
        };
        let noise = |it: &Waiting| saved::WaitingNoise {
            noise: it.noise.into(),
            source: it.source.map(source),
            since: it.since,
        };
        let stimulus = |&Message { agent, sense, percept }: &Message| saved::Message {
            agent,
            sense,
            percept: percept.into(),
            by_sight: false,
            made: 0,
            age: 0,
        };
        let report = |&Report { agent, sense, percept, seen, made, age }: &Report| saved::Message {
            agent,
            sense,
            percept: percept.into(),
            by_sight: seen,
            made,
            age,
        };
        saved::News {
            attitudes: roster.attitudes.iter().map(attitude).collect(),
            noises: shared.noises.waiting.iter().map(noise).collect(),
            stimuli: shared.stimuli.iter().map(stimulus).collect(),
            reports: shared.reports.waiting.iter().map(report).collect(),
        }
    }

    /// Gives a service that has not run yet all that is no one agent's.
    pub(crate) fn revive_news(
        &mut self,
        saved: &saved::News,
        totals: &Counts,
        (times, has_run): (Times, bool),
    ) -> Result<(), Error> {
        let shared = &mut self.shared;
        shared.now = has_run.then_some(times.now);
        for (name, count) in shared.metrics.named() {
            *count = totals.get(&name.into()).copied().unwrap_or(0);
        }
        for &(one, other, attitude) in &saved.attitudes {
            let attitude = match attitude {
                saved::Attitude::Hostile => Attitude::Hostile,
                saved::Attitude::Neutral => Attitude::Neutral,
                saved::Attitude::Friendly => Attitude::Friendly,
            };
            shared.roster.set_attitude(one, other, attitude);
        }
        for waiting in &saved.noises {
            let source = waiting.source.as_ref().map(|source| {
                let class = shared.roster.join(source.team, &source.groups);
                shared.roster.leave(class);
                Ok::<_, Error>((source.percept.try_into()?, class))
            });
            let (noise, source) = (waiting.noise.try_into()?, source.transpose()?);
            let since = waiting.since.map(|since| times.past(since));
            let overflowed =
                shared.noises.push(Waiting { noise, source, since }, self.noise_capacity);
            shared.metrics.overflowed += u64::from(overflowed);
        }
        shared.noises.since = shared.noises.waiting.front().and_then(|it| it.since).unwrap_or(0);
        for &saved::Message { agent, sense, percept, .. } in &saved.stimuli {
            shared.stimuli.push(Message { agent, sense, percept: percept.try_into()? });
        }
        for &saved::Message { agent, sense, percept, by_sight, made, age } in &saved.reports {
            let (percept, made) = (percept.try_into()?, times.past(made));
            shared.reports.waiting.push(Report {
                agent,
                sense,
                percept,
                seen: by_sight,
                made,
                age: times.at(age),
            });
        }
        self.make_room();
        has_headroom([times.now]).then_some(()).ok_or(SnapshotFault::Damaged.into())
    }

    /// An actor's own rank as a target.
    pub(crate) fn priority(&self, id: ActorId) -> f32 {
        self.shared.roster.get(id).map_or(0.0, |body| body.priority)
    }

    /// Its tracks come in the order that [`Percepts`](crate::perception::Percepts) gives, with no facts.
    pub(crate) fn describe(&self, id: ActorId) -> saved::Senses {
        let Some(Some(Agent { sensor_set, sensing })) = self.agents.get(id.slot()) else {
            return saved::Senses::default();
        };
        let noises = &self.shared.noises;
        let sensors =
            sensor_set.sensors.iter().zip(sensing.sensors.iter()).map(|(sensor, state)| {
                let next = if sensor.listens { state.cursor.max(noises.first) } else { u64::MAX };
                let mut saved = saved::Sensor {
                    sense: sensor.settings.name,
                    untested: noises.end().saturating_sub(next),
                    looks: Vec::new(),
                    in_view: Vec::new(),
                    glimpses: Vec::new(),
                };
                state.gradual.iter().for_each(|gradual| gradual.describe(sensor, &mut saved));
                saved
            });
        let heard =
            |HeardNoise { noise, tick, until }| saved::Heard { noise: noise.into(), tick, until };
        saved::Senses {
            sensors: sensors.collect(),
            tracks: sensing.memory.describe(sensor_set),
            target: sensing.target,
            heard: sensing.noise.map(heard),
        }
    }

    /// Gives an agent that has just been added what it knew. What it now has no sense or no room
    /// for is forgotten, and `emit` is told.
    pub(crate) fn revive(
        &mut self,
        id: ActorId,
        saved: &saved::Senses,
        times: Times,
        emit: &mut impl FnMut(PerceptionEvent),
    ) -> Result<(), Error> {
        let (roster, noises) = (&self.shared.roster, &self.shared.noises);
        let class = roster.get(id).ok_or(Error::StaleHandle(id))?.class;
        let Some(Agent { sensor_set, sensing }) = &mut self.agents[id.slot()] else {
            return Ok(());
        };
        let sensors: Vec<_> =
            (0..saved.sensors.len()).map(|at| heir(sensor_set, saved, at)).collect();
        for (old, sensor) in saved.sensors.iter().zip(&sensors) {
            let Some(sensor) = sensor.filter(|sensor| sensor.settings.name == old.sense) else {
                continue;
            };
            let state = &mut sensing.sensors[sensor.index];
            if sensor.listens {
                state.cursor = noises.end().saturating_sub(old.untested);
            }
            if let Some(gradual) = &mut state.gradual {
                gradual.revive(sensor, old, times)?;
            }
        }

        // Where there is less room than there was, the target stays, and then the freshest.
        let mut tracks: Vec<_> = saved.tracks.iter().filter(|it| it.percept.who != id).collect();
        tracks
            .sort_by_key(|it| std::cmp::Reverse((Some(it.percept.who) == saved.target, it.sensed)));
        for track in tracks {
            let who = track.percept.who;
            let hostile = roster.get(who).map_or(track.hostile, |_| roster.is_hostile(class, who));
            if track.told_until.is_some() {
                sensing.memory.make_room(sensor_set);
            }
            sensing.memory.revive(sensor_set, track, hostile, &sensors, times)?;
            let kept = sensing.memory.get(who).cloned();
            let has = |sense: Name| sensing.memory.holds(who).held & sensor_set.mask(sense) != 0;
            tell_of_losses(saved, track, has, emit);
            for sensor in sensor_set
                .each(kept.as_ref().map_or(0, |kept| kept.holds.active) & sensor_set.gradual)
            {
                if let (Some(gradual), Some(kept)) =
                    (&mut sensing.sensors[sensor.index].gradual, &kept)
                {
                    gradual.keep_aware(sensor, kept.percept, times.now);
                }
            }
        }
        sensing.target = saved.target;
        if saved
            .target
            .is_some_and(|who| !sensing.memory.get(who).is_some_and(|it| it.is_hostile()))
        {
            sensing.set_target(None, emit);
        }
        if sensing.target.is_none() && !sensing.memory.tracks.is_empty() {
            sensing.memory.note(Change::Flags);
        }
        if let Some(heard) = saved.heard.filter(|_| sensor_set.listeners != 0) {
            let (tick, until): (Tick, Tick) = (times.past(heard.tick), times.at(heard.until));
            sensing.noise = Some(HeardNoise { noise: heard.noise.try_into()?, tick, until });
        }
        Ok(())
    }
}

/// The sensor that takes over from a saved one: that in its place among those of its sense, or else
/// the last of those.
fn heir<'k>(
    sensor_set: &'k SensorSet,
    saved: &saved::Senses,
    at: usize,
) -> Option<&'k CompiledSensor> {
    let sense = saved.sensors[at].sense;
    let before = saved.sensors[..at].iter().filter(|other| other.sense == sense).count();
    sensor_set.each(sensor_set.mask(sense)).take(before + 1).last()
}

/// Tells of each sense that had a track and no longer `has` it.
fn tell_of_losses(
    saved: &saved::Senses,
    track: &saved::Track,
    has: impl Fn(Name) -> bool,
    emit: &mut impl FnMut(PerceptionEvent),
) {
    let (who, at, cause) = (track.percept.who, track.percept.position, Loss::Dropped);
    let own = track
        .holds
        .iter()
        .filter_map(|hold| Some((saved.sensors.get(hold.sensor as usize)?.sense, hold.active)));
    let told = track.told_until.map(|_| (crate::perception::Sensor::SHARED.into(), false));
    let mut senses: Vec<(Name, bool)> = own.chain(told).collect();
    senses.sort_by_key(|&(sense, active)| (sense, !active));
    senses.dedup_by_key(|(sense, _)| *sense);
    for &(sense, active) in senses.iter().filter(|(sense, _)| !has(*sense)) {
        if active {
            emit(PerceptionEvent::Lost { who, sense, at, cause });
        }
        emit(PerceptionEvent::Forgot { who, sense: Some(sense), cause });
    }
    if !senses.iter().any(|(sense, _)| has(*sense)) {
        emit(PerceptionEvent::Forgot { who, sense: None, cause });
    }
}
