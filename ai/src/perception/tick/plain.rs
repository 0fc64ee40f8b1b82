//! The quick way through the commonest look: one eye, with no delay and no shortage of anything,
//! which goes on seeing whom it saw and finds the rest hidden.
//!
//! Each step is taken for a whole batch of agents before the next, so that their waits for memory overlap.
//! At the first candidate that is any other case, the [full sweep](super::sweep) takes over.

use super::batch::BATCH;
use super::sweep::{Candidate, Observer, watched};
use super::{Round, Scratch};
use crate::geometry::lanes::prefetch;
use crate::geometry::nearby::{Catch, make_room};
use crate::geometry::{Channel, Rays, Sightline};
use crate::perception::agent::gradual::Finding;
use crate::perception::probe::Probe;
use crate::perception::roster::Perceivable;
use crate::perception::{Change, Miss, PerceptionEvent};
use crate::{ActorId, Vec3, Work};

/// The candidates of a batch's plain looks, agent by agent.
#[derive(Debug, Default)]
pub(crate) struct Sightlines {
    /// Their slots, in order for each agent.
    slots: Vec<u32>,
    lines: Vec<Sightline>,
    /// Where those of each busy agent start, and where the last end.
    starts: Vec<usize>,
}

impl Sightlines {
    pub(crate) fn make_room(&mut self, actors: usize) {
        let most = actors.min(BATCH) * actors.min(Catch::MOST);
        make_room(&mut self.slots, most);
        make_room(&mut self.lines, most);
        make_room(&mut self.starts, actors.min(BATCH) + 1);
    }
}

#[inline(always)]
fn prefetch_body(bodies: &[Option<Perceivable>], slot: u32) {
    // A body reaches as far as the start of the next.
    if let Some([body, next]) = bodies.get(slot as usize..slot as usize + 2) {
        prefetch(body);
        prefetch(next);
    }
}

/// Where a plain look stopped.
pub(super) enum Stop {
    /// At an actor in this slot, which is yet to be tested.
    Before(u32),
    /// At one that has come into sight or gone out of it.
    After(u32, Finding),
}

impl<R: Rays, E: FnMut(ActorId, PerceptionEvent)> Round<'_, R, E> {
    /// Lists the candidates of the batch in hand, and settles what it can of their rays.
    #[inline(never)]
    pub(super) fn foresee(&mut self) {
        let Scratch { batch, crowd, sightlines: Sightlines { slots, lines, starts }, .. } =
            self.scratch;
        let bodies = &self.roster.bodies[..];
        slots.clear();
        lines.clear();
        starts.clear();
        starts.push(0);
        let eye = |slot: u32| {
            bodies[slot as usize].as_ref().map_or(Vec3::ZERO, |it| it.at_height(it.eye))
        };
        for busy in batch.busy() {
            let start = slots.len();
            if let (Some(layers), Some(catch)) = (busy.plain, busy.catch) {
                let from = eye(busy.slot);
                crowd.grid(layers).caught(catch, |slot| {
                    prefetch_body(bodies, slot);
                    slots.push(slot);
                    lines.push(Sightline { from, to: from, is_blocked: None });
                });
            }
            if slots.len() > start + 1 {
                slots[start..].sort_unstable();
            }
            starts.push(slots.len());
        }
        lines.iter_mut().zip(&*slots).for_each(|(line, &slot)| line.to = eye(slot));
        self.rays.foresee(lines);
    }

    /// Tests the candidates of the busy agent with this number. Its visit has been counted and dated.
    #[inline(always)]
    pub(super) fn look_plainly(
        &mut self,
        observer: &mut Observer<'_>,
        number: usize,
        rests: bool,
    ) -> Option<Stop> {
        let Observer { body, sensor_set, .. } = *observer;
        let (Some(sight), [sensor, ..]) = (&sensor_set.plain, &sensor_set.sensors[..]) else {
            return None;
        };
        let Sightlines { slots, lines, starts } = &self.scratch.sightlines;
        let own = starts[number]..starts[number + 1];
        if let Some(&later) = slots.get(own.end + 1) {
            prefetch_body(&self.roster.bodies, later);
        }
        let (slots, lines) = (&slots[own.clone()], &lines[own]);
        let probe = Probe::centred(self.roster, sensor, body);
        let memory = &mut observer.sensing.memory;
        let lively = if rests { &mut [] } else { memory.lively_mut() };
        let mut seen = lively.iter_mut().filter(|track| track.holds.active & 1 == 1);
        let (mut next, mut tests, mut change) = (seen.next(), 0, None);
        let stop = 'look: {
            for (&slot, &Sightline { from, to, is_blocked }) in slots.iter().zip(lines) {
                let next_slot = next.as_ref().map_or(u32::MAX, |track| track.who().slot() as u32);
                let other = self.roster.bodies[slot as usize].as_ref();
                let Some(other) = other.filter(|it| slot <= next_slot && it.seen_at.is_empty())
                else {
                    break 'look Some(Stop::Before(slot.min(next_slot)));
                };
                let rise = if sensor.settings.planar { 0.0 } else { to.y - from.y };
                if !sight.surely_covers((to - from).with_y(rise), probe.facing, sensor.range as f32)
                {
                    break 'look Some(Stop::Before(slot));
                }
                tests += 1;
                let ray = || probe.ray(&probe.meet(other, slot == next_slot), to, Channel::Sight);
                if let Some(track) = next.as_mut().filter(|_| slot == next_slot) {
                    if is_blocked != Some(false)
                        && let Some(hit) = self.rays.cast(&ray())
                    {
                        break 'look Some(Stop::After(slot, Err((other.id, Miss::Blocked(hit)))));
                    }
                    let is_news =
                        track.priority() != other.priority || change == Some(Change::Flags);
                    change = Some(if is_news { Change::Flags } else { Change::Refreshed });
                    track.see_again(other.percept(), self.now);
                    next = seen.next();
                } else if !is_blocked.unwrap_or_else(|| self.rays.is_blocked(&ray())) {
                    break 'look Some(Stop::After(slot, Ok(other.percept())));
                }
            }
            next.map(|track| Stop::Before(track.who().slot() as u32))
        };
        self.meter.charge(Work::Candidates, tests);
        self.meter.charge(Work::Rays, tests);
        if let Some(change) = change {
            memory.note_seen(change, sensor, self.now);
        }
        stop
    }

    /// Goes on with that look in the usual way.
    #[cold]
    #[inline(never)]
    pub(super) fn look_on(&mut self, mut observer: Observer<'_>, number: usize, stop: Stop) {
        let Scratch { near, sightlines: Sightlines { slots, starts, .. }, .. } = self.scratch;
        let (sensor, own) = (&observer.sensor_set.sensors[0], starts[number]..starts[number + 1]);
        near.clear();
        near.extend(slots[own].iter().map(|&slot| Candidate::filtered(slot).0));
        watched(observer.sensing, sensor, &mut self.scratch.near);
        observer.sensing.sensors[0].cursor = match stop {
            Stop::Before(slot) => slot.into(),
            Stop::After(slot, finding) => {
                self.find(&mut observer, sensor, finding);
                u64::from(slot) + 1
            }
        };
        self.look(&mut observer, sensor, u32::MAX);
    }
}
