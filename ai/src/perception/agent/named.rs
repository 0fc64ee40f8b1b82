//! An agent's tracks and its looks under way, to and from the named model.

use std::collections::BTreeMap;

use super::gradual::{Finding, Glimpse, Gradual, subject};
use super::memory::{Claim, Memory};
use super::track::{Source, Track, others};
use crate::perception::roster::Percept;
use crate::perception::sensor_set::{CompiledSensor, SensorSet, TOLD};
use crate::perception::{Metrics, Miss};
use crate::saved::{self, Times};
use crate::{Error, Tick};

impl Memory {
    pub(crate) fn describe(&self, sensor_set: &SensorSet) -> Vec<saved::Track> {
        let describe = |track: &Track| {
            let hold = |sensor: &CompiledSensor| saved::Hold {
                sensor: sensor.index as u32,
                last: track.last(sensor_set, sensor, &self.last),
                active: track.holds.active & sensor.bit & sensor_set.sustained != 0,
            };
            saved::Track {
                percept: track.percept.into(),
                sensed: track.sensed,
                made: track.made(),
                first_hand: track.is_first_hand(),
                by_sight: track.is_by_sight(),
                hostile: track.hostile,
                holds: sensor_set.each(track.holds.held).map(hold).collect(),
                told_until: (track.holds.held & TOLD != 0)
                    .then(|| self.notes[track.slot()].told_until),
                facts: BTreeMap::new(),
            }
        };
        self.tracks.iter().map(describe).collect()
    }

    /// Adds a track, if there is room and something to hold it. `sensors` stand for the saved ones.
    pub(crate) fn revive(
        &mut self,
        sensor_set: &SensorSet,
        saved: &saved::Track,
        hostile: bool,
        sensors: &[Option<&CompiledSensor>],
        times: Times,
    ) -> Result<(), Error> {
        let percept = Percept::try_from(saved.percept)?;
        let heir = |hold: &saved::Hold| sensors.get(hold.sensor as usize).copied().flatten();
        let is_held =
            saved.told_until.is_some() || saved.holds.iter().any(|hold| heir(hold).is_some());
        if !is_held || self.tracks.is_full() {
            return Ok(());
        }
        let (unheard, claim) = (&mut |_| {}, || Claim { hostile, ..Claim::default() });
        let Some(place) = self.admit(sensor_set, &percept, claim, &mut Metrics::default(), unheard)
        else {
            return Ok(());
        };
        let track = &mut self.tracks[place];
        track.sensed = times.past(saved.sensed);
        track.lag =
            track.sensed.saturating_sub(times.at(saved.made)).try_into().unwrap_or(u32::MAX);
        track.source = match (saved.first_hand, saved.by_sight) {
            (true, true) => Source::Sight,
            (true, false) => Source::Sense,
            (false, true) => Source::TeammatesSight,
            (false, false) => Source::Teammate,
        };
        for (hold, sensor) in saved.holds.iter().filter_map(|hold| Some((hold, heir(hold)?))) {
            let last = match sensor.index.checked_sub(1) {
                None => &mut track.last,
                Some(other) => &mut self.last[track.slot() * others(sensor_set) + other],
            };
            *last = times.past(hold.last).max(*last);
            let is_found = *last == times.now && (hold.active || !sensor.settings.sustained);
            track.holds.held |= sensor.bit;
            track.holds.active |= if hold.active || is_found { sensor.bit } else { 0 };
            track.holds.found |= if is_found { sensor.bit } else { 0 };
        }
        if let Some(until) = saved.told_until {
            self.notes[track.slot()].told_until = times.at(until);
            track.holds.held |= TOLD;
        }
        track.reported = track.holds;
        track.seen = track.holds.active & sensor_set.sight != 0;
        Ok(())
    }
}

impl Gradual {
    pub(crate) fn describe(&self, sensor: &CompiledSensor, saved: &mut saved::Sensor) {
        let look = |(due, finding): &(Tick, Finding)| saved::Look {
            due: *due,
            who: subject(finding),
            found: finding.ok().map(Into::into),
        };
        let glimpse = |it: &Glimpse| saved::Glimpse {
            percept: it.percept.into(),
            awareness: it.awareness(sensor),
            gain: Some(it.gain),
            counted: it.counted,
            found: it.found,
            passed: it.passed,
        };
        saved.looks = self.delayed.waiting.iter().map(look).collect();
        saved.in_view = self.delayed.in_view.to_vec();
        saved.glimpses = self.awareness.glimpses.iter().map(glimpse).collect();
    }

    /// A sensor that has lost its `delay` or its `notice` has no room for what those held back, and
    /// looks again.
    pub(crate) fn revive(
        &mut self,
        sensor: &CompiledSensor,
        saved: &saved::Sensor,
        times: Times,
    ) -> Result<(), Error> {
        let Self { delayed, awareness } = self;
        let latest = times.now.saturating_add(sensor.delay);
        for look in saved.looks.iter().take(delayed.capacity - delayed.waiting.len()) {
            let found = look.found.map(Percept::try_from).transpose()?;
            let finding = found.ok_or((look.who, Miss::Sense));
            delayed.waiting.push_back((times.at(look.due).min(latest), finding));
        }
        saved.in_view.iter().for_each(|who| _ = delayed.in_view.push(*who));
        for glimpse in &saved.glimpses {
            let (level, gain) = (glimpse.awareness * sensor.notice as f64, &sensor.settings.gain);
            let _ = awareness.glimpses.push(Glimpse {
                percept: glimpse.percept.try_into()?,
                level: if gain.is_some() { level } else { level.round() }
                    .max(0.0)
                    .min(sensor.notice as f64),
                gain: gain.as_ref().and(glimpse.gain).unwrap_or(1.0).max(0.0),
                counted: times.past(glimpse.counted),
                found: glimpse.found.map(|found| times.past(found)),
                passed: glimpse.passed,
            });
        }
        Ok(())
    }

    /// A sensor that has gained a `notice` is fully aware of whom it already senses.
    pub(crate) fn keep_aware(&mut self, sensor: &CompiledSensor, percept: Percept, now: Tick) {
        let glimpses = &mut self.awareness.glimpses;
        if glimpses.iter().all(|glimpse| glimpse.percept.who != percept.who) {
            let level = sensor.notice as f64;
            let _ = glimpses.push(Glimpse { level, passed: true, ..Glimpse::new(percept, now) });
        }
    }
}
