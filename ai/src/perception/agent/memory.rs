//! An agent's tracks: who it knows of, and by which senses.

use std::ops::Range;

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::inline_list::InlineList;
use super::track::{Holds, Source, Track, others};
use crate::base::Bounded;
use crate::geometry::lanes::prefetch;
use crate::perception::roster::Percept;
use crate::perception::sensor_set::{CompiledSensor, Mask, SensorSet, TOLD};
use crate::perception::tick::sharing::Report;
use crate::perception::{Change, Loss, Metrics, Miss, PerceptionEvent, Profile, WhenFull};
use crate::{ActorId, Tick};

/// The part of a track that is seldom needed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Notes {
    /// The tick in which the hold of a teammate's word ends.
    pub(super) told_until: Tick,
    /// What a look of this tick ended a hold's activity with.
    pub(super) miss: Option<Miss>,
}

/// When a piece of news is from.
#[derive(Clone, Copy)]
pub(crate) struct Dates {
    /// The tick at which the actor was as it says.
    pub(crate) made: Tick,
    /// The tick from which its age counts.
    pub(crate) sensed: Tick,
    pub(crate) is_found_now: bool,
}

impl Dates {
    /// For a look that was made known in the tick `when`, which may be past.
    #[inline(always)]
    pub(crate) fn of_look(when: Tick, delay: Tick, now: Tick) -> Self {
        Self { made: when.saturating_sub(delay), sensed: when, is_found_now: when == now }
    }
}

/// What decides whose slot an actor with no track may take.
#[derive(Clone, Copy, Default)]
pub(crate) struct Claim {
    pub(crate) hostile: bool,
    pub(crate) seen: bool,
    /// The agent's, which is the last of the active tracks to go.
    pub(crate) target: Option<ActorId>,
}

/// What every turn reads comes last.
#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
#[repr(C)]
pub(crate) struct Memory {
    /// For each slot that has been used and each sensor but the first, the tick in which it last
    /// sensed.
    pub(super) last: Bounded<Tick>,
    /// For each slot that has been used.
    pub(super) notes: Bounded<Notes>,
    /// In the order of their actors.
    pub(crate) tracks: InlineList<Track>,
    /// No hold ends before this tick.
    fades: Tick,
    /// The tracks that may be active or have changes to report: those from one place up to another.
    lively: (u16, u16),
    /// What has changed since this was last taken.
    pub(crate) change: Option<Change>,
}

impl Memory {
    pub(crate) fn make_room(&mut self, sensor_set: &SensorSet) {
        let slots = sensor_set.profile.slots;
        self.tracks.grow_to(slots);
        self.last.grow_to(slots * others(sensor_set));
        self.notes.grow_to(slots);
    }

    #[inline(always)]
    fn place(&self, who: ActorId) -> Result<usize, usize> {
        let place = self.tracks.partition_point(|track| track.who() < who);
        if self.tracks.get(place).is_some_and(|track| track.who() == who) {
            Ok(place)
        } else {
            Err(place)
        }
    }

    #[inline]
    pub(crate) fn get(&self, who: ActorId) -> Option<&Track> {
        self.place(who).ok().map(|place| &self.tracks[place])
    }

    #[inline]
    pub(crate) fn holds(&self, who: ActorId) -> Holds {
        self.get(who).map_or_else(Holds::default, |track| track.holds)
    }

    #[inline]
    pub(crate) fn note(&mut self, change: Change) {
        self.change = self.change.max(Some(change));
    }

    #[inline(always)]
    fn span(&self) -> Range<usize> {
        self.lively.0.into()..self.lively.1.into()
    }

    #[inline(always)]
    pub(crate) fn is_lively(&self) -> bool {
        self.lively.0 != self.lively.1
    }

    /// Asks the cache for the tracks that a look is likeliest to read.
    #[inline(always)]
    pub(crate) fn prefetch_tracks(&self) {
        let Range { start, end } = self.span();
        if let Some(tracks @ [first, ..]) = self.tracks.get(start..end) {
            for track in [first, &tracks[tracks.len() - 1]] {
                prefetch(&track.percept);
                prefetch(&track.seen);
            }
        }
    }

    /// Whether it has itself sensed an actor in that tick or since.
    pub(crate) fn knows_since(&self, who: ActorId, tick: Tick) -> bool {
        self.get(who).is_some_and(|track| track.sensed >= tick && track.is_first_hand())
    }

    /// The tick in which a sensor last sensed the actor of a track.
    pub(crate) fn last(
        &self,
        sensor_set: &SensorSet,
        track: &Track,
        sensor: &CompiledSensor,
    ) -> Tick {
        track.last(sensor_set, sensor, &self.last)
    }

    /// No hold ends before this tick.
    #[inline(always)]
    pub(crate) fn fades(&self) -> Tick {
        self.fades
    }

    /// The place of the track of the actor in a slot, if a sensor has it active.
    #[inline(always)]
    pub(crate) fn sensed_by(&self, sensor: &CompiledSensor, slot: u32) -> Option<usize> {
        let place = self.lively().position(|track| {
            (track.who().slot() == slot as usize) & (track.holds.active & sensor.bit != 0)
        });
        place.map(|place| self.span().start + place)
    }

    /// Tracks among which are all that are active.
    #[inline(always)]
    pub(crate) fn lively(&self) -> impl Iterator<Item = &Track> {
        self.tracks[self.span()].iter()
    }

    #[inline(always)]
    pub(crate) fn lively_mut(&mut self) -> &mut [Track] {
        let span = self.span();
        &mut self.tracks[span]
    }

    /// Goes with tracks that have been [seen again](Track::see_again) by a sensor.
    #[inline(always)]
    pub(crate) fn note_seen(&mut self, change: Change, sensor: &CompiledSensor, now: Tick) {
        self.note(change);
        self.fades = self.fades.min(now.saturating_add(sensor.memory));
    }

    #[inline(always)]
    fn enliven(&mut self, place: usize) {
        let (place, (start, end)) = (place as u16, self.lively);
        self.lively = (if start == end { place } else { start.min(place) }, end.max(place + 1));
    }

    /// Drops the tracks that nothing holds.
    fn sweep(&mut self) {
        self.tracks.retain(|track| track.holds.held != 0);
        self.lively = (0, self.tracks.len() as u16);
    }

    /// Starts a tick: nothing has been found in it yet, and old holds end.
    #[inline(always)]
    pub(crate) fn age(
        &mut self,
        sensor_set: &SensorSet,
        now: Tick,
        emit: &mut impl FnMut(PerceptionEvent),
    ) {
        for Track { holds, .. } in self.lively_mut() {
            holds.found = 0;
            holds.active &= sensor_set.sustained;
        }
        if now >= self.fades {
            self.fade(sensor_set, now, emit);
        }
    }

    /// The place of the actor's track, which is made if there is room.
    #[inline(always)]
    pub(crate) fn admit(
        &mut self,
        sensor_set: &SensorSet,
        percept: &Percept,
        claim: impl FnOnce() -> Claim,
        metrics: &mut Metrics,
        emit: &mut impl FnMut(PerceptionEvent),
    ) -> Option<usize> {
        self.place(percept.who)
            .ok()
            .or_else(|| self.insert(sensor_set, percept, claim(), metrics, emit))
    }

    #[cold]
    fn insert(
        &mut self,
        sensor_set: &SensorSet,
        percept: &Percept,
        claim: Claim,
        metrics: &mut Metrics,
        emit: &mut impl FnMut(PerceptionEvent),
    ) -> Option<usize> {
        if self.tracks.is_full()
            && sensor_set.profile.when_full == WhenFull::Evict
            && let Some(evicted) =
                self.gives_way(sensor_set, claim, percept.priority).map(Track::who)
        {
            // A look of this tick may have missed it, and that is why it is lost.
            let place = self.place(evicted).ok()?;
            let track = &mut self.tracks[place];
            if let Some(miss) = self.notes[track.slot()].miss.take() {
                track.report(sensor_set, Loss::Missed(miss), emit);
            }
            self.forget(sensor_set, Loss::Evicted, |who| who == evicted, emit);
            metrics.evicted += 1;
        }
        let (place, slot) = (self.place(percept.who).err()?, self.free_slot());
        let (holds, source) = (Holds::default(), Source::Teammate);
        let track = Track {
            percept: *percept,
            sensed: 0,
            last: 0,
            holds,
            reported: holds,
            lag: 0,
            slot: slot as u8,
            source,
            hostile: claim.hostile,
            seen: false,
        };
        if !self.tracks.push(track) {
            metrics.rejected += 1;
            return None;
        }
        self.tracks[place..].rotate_right(1);
        self.lively = (0, self.tracks.len() as u16);
        while self.notes.len() <= slot && self.notes.push(Notes::default()) {}
        while self.last.len() < (slot + 1) * others(sensor_set) && self.last.push(0) {}
        self.notes[slot] = Notes::default();
        self.last
            .iter_mut()
            .skip(slot * others(sensor_set))
            .take(others(sensor_set))
            .for_each(|last| *last = 0);
        Some(place)
    }

    /// The stalest track that is not active, or else the worst of those that would make a worse
    /// target than the newcomer. None gives way to an actor that it could evict in turn for as long
    /// as both are sensed.
    fn gives_way(&self, sensor_set: &SensorSet, claim: Claim, priority: f32) -> Option<&Track> {
        // As in the usual choice of a target, priority counts only among the hostiles that are seen.
        let worth = |hostile: bool, seen: bool, priority: f32| {
            (hostile, if hostile && seen { priority } else { f32::NEG_INFINITY })
        };
        let of =
            |it: &Track| worth(it.hostile, it.holds.active & sensor_set.sight != 0, it.priority());
        let idle =
            self.tracks.iter().filter(|it| it.holds.active == 0 && it.hostile <= claim.hostile);
        idle.min_by_key(|track| track.sensed).or_else(|| {
            let newcomer = worth(claim.hostile, claim.seen, priority);
            let rank = |track: &Track| (Some(track.who()) == claim.target, of(track));
            let worse = self.tracks.iter().filter(|track| of(track) < newcomer);
            worse.reduce(|worst, track| if rank(track) < rank(worst) { track } else { worst })
        })
    }

    fn free_slot(&self) -> usize {
        let mut taken = [false; Profile::MAX_SLOTS];
        self.tracks.iter().for_each(|track| taken[track.slot()] = true);
        taken.iter().take_while(|&&taken| taken).count()
    }

    /// Records that a sensor found the actor of a track.
    #[inline(always)]
    pub(crate) fn sense(
        &mut self,
        sensor_set: &SensorSet,
        place: usize,
        sensor: &CompiledSensor,
        percept: &Percept,
        dates: Dates,
    ) {
        let source = if sensor.bit & sensor_set.sight == 0 { Source::Sense } else { Source::Sight };
        let slot = self.refresh(place, sensor.bit, source, percept, dates);
        let last = match sensor.index.checked_sub(1) {
            None => &mut self.tracks[place].last,
            Some(other) => &mut self.last[slot * others(sensor_set) + other],
        };
        *last = dates.sensed.max(*last);
        self.fades = self.fades.min(last.saturating_add(sensor.memory));
    }

    /// Records a teammate's word about the actor of a track.
    pub(crate) fn tell(&mut self, place: usize, word: &Report, now: Tick, memory: Tick) {
        let source = if word.seen { Source::TeammatesSight } else { Source::Teammate };
        let dates =
            Dates { made: word.made, sensed: now.saturating_sub(word.age), is_found_now: true };
        let slot = self.refresh(place, TOLD, source, &word.percept, dates);
        let until = &mut self.notes[slot].told_until;
        *until = dates.sensed.saturating_add(memory).max(*until);
        self.fades = self.fades.min(*until);
    }

    /// The percept is that of the latest news; of equals, that of the best source; and then an
    /// agent's own last, or its teammates' first.
    #[inline(always)]
    fn refresh(
        &mut self,
        place: usize,
        bit: Mask,
        source: Source,
        percept: &Percept,
        dates: Dates,
    ) -> usize {
        let reranked = self.tracks[place].priority() != percept.priority;
        self.note(if reranked { Change::Flags } else { Change::Refreshed });
        self.enliven(place);
        let track = &mut self.tracks[place];
        let (new, old) = ((dates.made, source), (track.made(), track.source));
        let is_newer = new > old || (new == old && (bit != TOLD || track.holds.held == 0));
        if is_newer {
            (track.percept, track.source) = (*percept, source);
        }
        track.sensed = track.sensed.max(dates.sensed);
        track.lag = track.sensed.saturating_sub(new.0.max(old.0)).try_into().unwrap_or(u32::MAX);
        track.holds.held |= bit;
        track.holds.active |= bit;
        track.holds.found |= if dates.is_found_now { bit } else { 0 };
        track.slot()
    }

    /// Records that a sensor's look missed an actor.
    pub(crate) fn miss(&mut self, sensor: &CompiledSensor, who: ActorId, miss: Miss) {
        let Ok(place) = self.place(who) else { return };
        let track = &mut self.tracks[place];
        if track.holds.active & sensor.bit != 0 {
            track.holds.active &= !sensor.bit;
            track.holds.found &= !sensor.bit;
            if track.reported.active & sensor.bit != 0 {
                self.notes[track.slot()].miss = Some(miss);
            }
        }
    }

    /// Ends a tick. Changes are reported only now, so that one sensor can take over from another
    /// with nothing lost in between.
    #[inline(always)]
    pub(crate) fn settle(
        &mut self,
        sensor_set: &SensorSet,
        now: Tick,
        emit: &mut impl FnMut(PerceptionEvent),
    ) {
        let span = self.span();
        if span.is_empty() {
            return;
        }
        let mut lively = (0, 0);
        for (place, track) in (self.lively.0..).zip(&mut self.tracks[span]) {
            for sensor in sensor_set.each(track.holds.active & !track.holds.found) {
                if now - track.last(sensor_set, sensor, &self.last) > sensor.fresh {
                    track.holds.active &= !sensor.bit;
                }
            }
            if track.holds != track.reported {
                let is_lost = track.reported.active & !track.holds.active != 0;
                let miss = is_lost.then(|| self.notes[track.slot()].miss.take()).flatten();
                track.report(sensor_set, miss.map_or(Loss::Stale, Loss::Missed), emit);
                self.change = Some(Change::Flags);
            }
            if track.holds.active != 0 {
                lively = (if lively.1 == 0 { place } else { lively.0 }, place + 1);
            }
        }
        self.lively = lively;
        if now >= self.fades {
            self.fade(sensor_set, now, emit);
        }
    }

    /// Ends the holds that are as old as their memory. One that is active stays, however old.
    #[cold]
    fn fade(&mut self, sensor_set: &SensorSet, now: Tick, emit: &mut impl FnMut(PerceptionEvent)) {
        self.fades = Tick::MAX;
        for track in self.tracks.iter_mut() {
            let (slot, held) = (track.slot(), track.holds.held);
            let known = track.clone();
            let own = sensor_set.each(held).map(|sensor| {
                (
                    sensor.bit,
                    known.last(sensor_set, sensor, &self.last).saturating_add(sensor.memory),
                )
            });
            let told = (held & TOLD != 0).then(|| (TOLD, self.notes[slot].told_until));
            for (bit, until) in own.chain(told) {
                if now >= until && track.holds.active & bit == 0 {
                    track.holds.held &= !bit;
                } else {
                    self.fades = self.fades.min(until);
                }
            }
            if track.holds.held != held {
                track.report(sensor_set, Loss::Faded, emit);
                self.change = Some(Change::Flags);
            }
        }
        self.sweep();
    }

    /// Drops the tracks of the `chosen` actors.
    pub(crate) fn forget(
        &mut self,
        sensor_set: &SensorSet,
        cause: Loss,
        chosen: impl Fn(ActorId) -> bool,
        emit: &mut impl FnMut(PerceptionEvent),
    ) {
        for track in self.tracks.iter_mut().filter(|track| chosen(track.who())) {
            track.holds = Holds::default();
            track.report(sensor_set, cause, emit);
            self.change = Some(Change::Flags);
        }
        self.sweep();
    }

    /// Whether it fits the sensor set and holds nothing from after `now`, as after a restore it might not.
    pub(crate) fn is_sound(&self, sensor_set: &SensorSet, now: Tick) -> bool {
        let (slots, sensors) = (self.tracks.capacity(), others(sensor_set));
        self.tracks.get(self.span()).is_some()
            && (slots == 0 || slots == sensor_set.profile.slots)
            && (self.notes.capacity(), self.last.capacity()) == (slots, slots * sensors)
            && self.last.len() == self.notes.len() * sensors
            && self.last.iter().all(|&last| last <= now)
            && self
                .tracks
                .iter()
                .all(|track| track.slot() < self.notes.len() && track.sensed.max(track.last) <= now)
    }
}
