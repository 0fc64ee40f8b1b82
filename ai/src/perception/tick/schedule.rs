//! Whose turn it is.
//!
//! Sensors that are due wait in one queue, first in first out, so nobody who arrives later can
//! push anyone back. A sensor that runs out of rays waits for them in a second queue and keeps
//! taking its turns in the first. So a shortage of rays holds up no sense that needs none, and
//! the rays go round fairly too.

use std::collections::VecDeque;

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::Round;
use super::sweep::Observer;
use crate::geometry::Rays;
use crate::perception::PerceptionEvent;
use crate::perception::agent::{Agent, Progress, SensorState};
use crate::perception::sensor_set::CompiledSensor;
use crate::{ActorId, Work};

/// An agent's slot, and one of its sensors.
pub(crate) type Ticket = (u32, u8);

#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(crate) struct Queues {
    pub(crate) turns: VecDeque<Ticket>,
    pub(crate) rays: VecDeque<Ticket>,
    /// Whether they may hold the tickets of agents since removed or disabled.
    pub(crate) untidy: bool,
}

impl Queues {
    /// Drops void tickets. It must come before any is added, or one could be taken for new.
    pub(crate) fn tidy(&mut self, agents: &[Option<Agent>]) {
        let state = |&(slot, sensor): &Ticket| {
            agents.get(slot as usize)?.as_ref()?.sensing.sensors.iter().nth(sensor.into())
        };
        self.turns.retain(|ticket| state(ticket).is_some_and(|state| state.queued.is_some()));
        self.rays.retain(|ticket| {
            state(ticket).is_some_and(|state| state.progress == Progress::Stalled)
        });
        self.untidy = false;
    }

    pub(crate) fn make_room(&mut self, sensors: usize) {
        for queue in [&mut self.turns, &mut self.rays] {
            queue.reserve(sensors.saturating_sub(queue.len()));
        }
    }
}

impl<R: Rays, E: FnMut(ActorId, PerceptionEvent)> Round<'_, R, E> {
    #[inline]
    fn can_visit(&self) -> bool {
        self.meter.left(Work::Sensors) > 0 && self.meter.left(Work::Candidates) > 0
    }

    /// Serves those that were kept waiting in earlier ticks, and gives the slot of the last.
    pub(crate) fn catch_up(&mut self, agents: &mut [Option<Agent>]) -> usize {
        let mut reached = 0;
        // Going on with a visit that was cut short by rays costs no second visit.
        while self.can_visit()
            && self.meter.left(Work::Rays) > 0
            && let Some((slot, index)) = self.queues.rays.pop_front()
            && let Some(mut observer) = self.observer(agents, slot as usize)
        {
            let sensor = &observer.sensor_set.sensors[usize::from(index)];
            self.run(&mut observer, sensor);
        }
        while self.can_visit()
            && let Some((slot, index)) = self.queues.turns.pop_front()
            && let Some(mut observer) = self.observer(agents, slot as usize)
        {
            let sensor = &observer.sensor_set.sensors[usize::from(index)];
            let since = observer.sensing.sensors[sensor.index].queued.take().unwrap_or(self.now);
            self.metrics.longest_wait = self.metrics.longest_wait.max(self.now - since);
            self.visit(&mut observer, sensor);
            reached = slot as usize;
        }
        reached
    }

    /// Visits each of an agent's lookers that is due, or puts it in the queue.
    #[inline(always)]
    pub(crate) fn offer_turns(&mut self, observer: &mut Observer<'_>) {
        for sensor in observer.sensor_set.each(observer.sensor_set.lookers) {
            self.offer_turn(observer, sensor);
        }
    }

    /// A listener takes a turn only when there is a noise that it has not tested.
    #[inline(never)]
    pub(crate) fn offer_noises(&mut self, observer: &mut Observer<'_>) {
        for sensor in observer.sensor_set.each(observer.sensor_set.listeners) {
            let state = &mut observer.sensing.sensors[sensor.index];
            let untested = state.cursor < self.noises.end();
            let from = if untested { self.noises.since } else { self.now.saturating_add(1) };
            state.due = state.due.max(sensor.next_look(from, observer.sensing.stagger));
            if untested {
                self.offer_turn(observer, sensor);
            }
            self.untested = self.untested.min(observer.sensing.sensors[sensor.index].cursor);
        }
    }

    #[inline(always)]
    fn offer_turn(&mut self, observer: &mut Observer<'_>, sensor: &CompiledSensor) {
        let state = &mut observer.sensing.sensors[sensor.index];
        let ticket = (observer.body.id.slot() as u32, sensor.index as u8);
        if state.queued.is_some() || (state.due > self.now && state.progress != Progress::Paused) {
            return;
        }
        if !self.can_visit() {
            if self.paused != Some(ticket) {
                self.enqueue(state, ticket);
            }
        } else if state.progress == Progress::Finished
            && state.ran != Some(self.now)
            && !sensor.listens
        {
            self.visit_afresh(observer, sensor);
        } else {
            self.visit(observer, sensor);
        }
    }

    fn enqueue(&mut self, state: &mut SensorState, ticket: Ticket) {
        state.queued = Some(self.now);
        self.queues.turns.push_back(ticket);
    }

    /// Sends the sensor that used the last candidate test to the very back, and counts all who wait.
    pub(crate) fn close_queues(&mut self, agents: &mut [Option<Agent>]) {
        if let Some(ticket @ (slot, index)) = self.paused
            && let Some(agent) = &mut agents[slot as usize]
        {
            self.enqueue(&mut agent.sensing.sensors[usize::from(index)], ticket);
        }
        let (turns, rays) = (self.queues.turns.len() as u64, self.queues.rays.len() as u64);
        let lacking =
            if self.meter.left(Work::Sensors) == 0 { Work::Sensors } else { Work::Candidates };
        self.meter.defer(lacking, turns);
        self.meter.defer(Work::Rays, rays);
        self.metrics.deferred += turns + rays;
    }

    /// The commonest visit, to a sensor that looks for actors and has no look under way.
    #[inline(always)]
    fn visit_afresh(&mut self, observer: &mut Observer<'_>, sensor: &CompiledSensor) {
        self.meter.charge(Work::Sensors, 1);
        let state = &mut observer.sensing.sensors[sensor.index];
        state.due = sensor.next_look(self.now.saturating_add(1), observer.sensing.stagger);
        state.begin(self.now);
        state.tested_from = 0;
        self.gather(observer, sensor);
        if !self.scratch.near.is_empty() {
            let progress = self.look(observer, sensor, u32::MAX);
            if progress != Progress::Finished {
                self.record(observer, sensor, progress);
                return self.leave(observer, sensor, progress);
            }
        }
        observer.sensing.sensors[sensor.index].is_through = true;
    }

    /// Finishes the look under way, and starts the next if that is due.
    #[inline(never)]
    fn visit(&mut self, observer: &mut Observer<'_>, sensor: &CompiledSensor) {
        self.meter.charge(Work::Sensors, 1);
        let state = &mut observer.sensing.sensors[sensor.index];
        let due = state.due <= self.now;
        if due {
            state.due = sensor.next_look(self.now.saturating_add(1), observer.sensing.stagger);
        }
        let mut progress = state.progress;
        if progress == Progress::Paused {
            progress = self.run(observer, sensor);
        }
        if progress == Progress::Finished && due {
            progress = self.run(observer, sensor);
        }
        self.leave(observer, sensor, progress);
    }

    /// Ends a visit.
    fn leave(&mut self, observer: &mut Observer<'_>, sensor: &CompiledSensor, progress: Progress) {
        match progress {
            Progress::Finished => {}
            Progress::Paused => {
                self.paused = Some((observer.body.id.slot() as u32, sensor.index as u8))
            }
            Progress::Stalled => {
                observer.sensing.sensors[sensor.index].begin(self.now);
                if !sensor.listens {
                    self.glance(observer, sensor);
                }
            }
        }
    }

    /// Goes on from the sensor's cursor, but tests no actor twice in a tick.
    fn run(&mut self, observer: &mut Observer<'_>, sensor: &CompiledSensor) -> Progress {
        let state = &mut observer.sensing.sensors[sensor.index];
        let end = if state.ran == Some(self.now) { state.tested_from } else { u32::MAX };
        state.begin(self.now);
        state.tested_from = state.cursor as u32;
        let progress = if sensor.listens {
            self.listen(observer, sensor)
        } else {
            self.gather(observer, sensor);
            self.look(observer, sensor, end)
        };
        self.record(observer, sensor, progress);
        progress
    }

    fn record(&mut self, observer: &mut Observer<'_>, sensor: &CompiledSensor, progress: Progress) {
        let state = &mut observer.sensing.sensors[sensor.index];
        state.progress = progress;
        if progress == Progress::Finished {
            state.is_through = true;
        } else if progress == Progress::Stalled {
            state.stalled = self.now;
            self.queues.rays.push_back((observer.body.id.slot() as u32, sensor.index as u8));
        }
    }
}
