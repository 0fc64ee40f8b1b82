//! The perception of format 1.

use std::collections::BTreeMap;

use super::layout::{Look, Noise, Observer, Percept, Sensor, Shared, Track, Waiting};
use crate::perception::Sensor as Settings;
use crate::saved::{self, Attitude};
use crate::{ActorType, Rate};

/// The bit of a track's holds that stands for a teammate's word.
const TOLD: u32 = 1 << 31;

fn percept((who, position, priority, travelled): Percept) -> saved::Percept {
    saved::Percept { who, position, priority, travelled }
}

fn noise((position, radius, category, source, name): Noise) -> saved::Noise {
    saved::Noise { position, radius, category, source, name }
}

pub(super) fn news(shared: &Shared) -> Option<saved::News> {
    let attitude = |&(one, other, index): &(_, _, u32)| {
        let all = [Attitude::Hostile, Attitude::Neutral, Attitude::Friendly];
        Some((one, other, *all.get(index as usize)?))
    };
    let waiting = |it: &Waiting| {
        let source = it.source.and_then(|(source, class)| {
            let (team, groups, _) = shared.classes.get(class as usize)?;
            Some(saved::Source { percept: percept(source), team: *team, groups: groups.clone() })
        });
        saved::WaitingNoise { noise: noise(it.noise), source, since: it.since }
    };
    let message = |(agent, sense, about, by_sight, made)| saved::Message {
        agent,
        sense,
        percept: percept(about),
        by_sight,
        made,
        age: 0,
    };
    let stimuli =
        shared.stimuli.iter().map(|&(agent, sense, about)| (agent, sense, about, false, 0));
    Some(saved::News {
        attitudes: shared.attitudes.iter().map(attitude).collect::<Option<_>>()?,
        noises: shared.noises.iter().map(waiting).collect(),
        stimuli: stimuli.map(message).collect(),
        reports: shared.reports.iter().copied().map(message).collect(),
    })
}

pub(super) fn senses(
    old: &Observer,
    shared: &Shared,
    kind: Option<&ActorType>,
    rate: Rate,
) -> Option<saved::Senses> {
    let settings = kind.map_or(&[][..], |kind| &kind.profile.sensors);
    let states: Vec<_> = [&old.first_sensor].into_iter().chain(&old.other_sensors).collect();
    // Sensors go by their places, which mean nothing once one has been added or removed.
    let are_the_same = states.len() == settings.len().max(1);
    let noises = shared.first_noise.saturating_add(shared.noises.len() as u64);
    let sensors = settings.iter().enumerate().map(|(index, settings)| {
        sensor(states.get(index).copied().filter(|_| are_the_same), settings, noises, rate)
    });
    let track = |it: &Track| {
        let (held, active, _) = it.holds;
        let (slot, by_sight) = (usize::from(it.slot), it.source % 2 == 1);
        let hold = |index: usize| {
            let last = match index.checked_sub(1) {
                None => it.last,
                Some(other) => *old.last.1.get(slot * old.other_sensors.len() + other)?,
            };
            let is_likely = |it: &Settings| (it.name == Settings::SIGHT) == by_sight;
            let sensor =
                if are_the_same { index } else { settings.iter().position(is_likely).unwrap_or(0) };
            let active =
                active >> index & 1 == 1 && settings.get(sensor).is_some_and(|it| it.sustained);
            Some(saved::Hold { sensor: sensor as u32, last, active })
        };
        let &(until, made, _) = old.notes.1.get(slot)?;
        Some(saved::Track {
            percept: percept(it.percept),
            sensed: it.sensed,
            made: if it.source < 2 { made } else { it.sensed },
            first_hand: it.source >= 2,
            by_sight,
            hostile: it.hostile,
            holds: (0..31)
                .filter(|index| held >> index & 1 == 1)
                .map(hold)
                .collect::<Option<_>>()?,
            told_until: (held & TOLD != 0).then_some(until),
            facts: BTreeMap::new(),
        })
    };
    Some(saved::Senses {
        sensors: sensors.collect(),
        tracks: old.tracks.1.iter().map(track).collect::<Option<_>>()?,
        target: old.target,
        heard: old.noise.map(|(heard, tick, until)| saved::Heard {
            noise: noise(heard),
            tick,
            until,
        }),
    })
}

/// `noises` is the number that the next noise would have had.
fn sensor(old: Option<&Sensor>, settings: &Settings, noises: u64, rate: Rate) -> saved::Sensor {
    let next = old.filter(|_| settings.sense().senses_noises()).map_or(noises, |old| old.cursor);
    let gradual = old.and_then(|old| old.gradual.as_ref());
    let look = |(due, look): &(_, Look)| match *look {
        Look::Found(found) => saved::Look { due: *due, who: found.0, found: Some(percept(found)) },
        Look::Missed(who, _) => saved::Look { due: *due, who, found: None },
    };
    let notice = settings.notice.to_ticks(rate).max(1) as f64;
    let glimpse = |&(about, level, counted, found, passed): &(_, u64, _, _, _)| saved::Glimpse {
        gain: None,
        percept: percept(about),
        awareness: level as f64 / notice,
        counted,
        found,
        passed,
    };
    saved::Sensor {
        sense: settings.name,
        untested: noises.saturating_sub(next),
        looks: gradual.iter().flat_map(|it| &it.looks).map(look).collect(),
        in_view: gradual.map(|it| it.in_view.1.clone()).unwrap_or_default(),
        glimpses: gradual.iter().flat_map(|it| &it.glimpses.1).map(glimpse).collect(),
    }
}
