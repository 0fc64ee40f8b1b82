//! What agents tell their teammates.
//!
//! A crowd that watches one enemy all says the same, and a hearer learns nothing after the first
//! word. So the echoes are dropped before anyone is told.

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::{Round, Scratch};
use crate::geometry::nearby::{Sector, make_room};
use crate::geometry::{Bounds, Rays};
use crate::perception::PerceptionEvent;
use crate::perception::agent::Agent;
use crate::perception::agent::memory::Memory;
use crate::perception::crowd::Crowd;
use crate::perception::roster::{Percept, Roster};
use crate::perception::sensor_set::{SensorSet, TOLD};
use crate::{ActorId, Name, Tick, Vec3, Work};

/// A percept that is on its way from an agent's sense to its team.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) agent: ActorId,
    pub(crate) sense: Name,
    pub(crate) percept: Percept,
    /// Whether sight gave the position.
    pub(crate) seen: bool,
    /// The tick of the look, which a `delay` puts before the report's own.
    pub(crate) made: Tick,
    /// How old the track was, as it is after a noise that waited.
    pub(crate) age: Tick,
}

#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(crate) struct Reports {
    /// Those that the budget has put off, and then those of the last tick.
    pub(crate) waiting: Vec<Report>,
    /// The slot of the first teller that the budget put off, from which the round goes on.
    next: usize,
}

impl Reports {
    /// Makes room for tellers with so many tracks in all, each of which may have two reports.
    pub(crate) fn make_room(&mut self, tracks: usize, echoes: &mut Echoes) {
        let reports = self.waiting.len().max(2 * tracks);
        make_room(&mut self.waiting, reports);
        make_room(&mut echoes.order, reports);
        make_room(&mut echoes.gists, reports);
    }

    /// Adds what an agent has sensed at first hand in this tick.
    pub(super) fn gather(
        &mut self,
        agent: ActorId,
        sensor_set: &SensorSet,
        memory: &Memory,
        now: Tick,
    ) {
        for track in memory.tracks.iter() {
            let found = sensor_set.each(track.holds.found & !TOLD);
            let Some(longest) = found.max_by_key(|sensor| sensor.memory) else { continue };
            self.waiting.push(Report {
                agent,
                sense: longest.settings.name,
                percept: track.percept,
                seen: track.is_by_sight(),
                made: track.made(),
                age: now - track.sensed(),
            });
        }
    }

    /// Keeps each teller's latest word on each actor, and puts the tellers in their turns.
    fn line_up(&mut self) {
        let Self { waiting, next } = self;
        waiting.sort_unstable_by_key(|it| (it.agent, it.percept.who, it.age, !it.made));
        waiting.dedup_by_key(|it| (it.agent, it.percept.who));
        let earlier = waiting.partition_point(|it| it.agent.slot() < *next);
        waiting.rotate_left(earlier);
    }
}

/// An agent that has teammates to tell.
struct Teller<'a> {
    at: Vec3,
    range: f64,
    team: Name,
    agent: &'a Agent,
}

impl<'a> Teller<'a> {
    fn of(id: ActorId, roster: &Roster, agents: &'a [Option<Agent>]) -> Option<Self> {
        let (body, agent) = (roster.get(id)?, agents[id.slot()].as_ref()?);
        let (range, team) = (agent.sensor_set.share?, roster.class(body.class).team?);
        Some(Self { at: body.pose.position(), range, team, agent })
    }
}

/// Lists the slots of a team's members who may be within `range` of a point.
fn teammates(
    team: Name,
    at: Vec3,
    range: f64,
    roster: &Roster,
    crowd: &mut Crowd,
    slots: &mut Vec<u32>,
) {
    let teammate = |class| roster.class(class).team == Some(team);
    let layers = crowd.layers(teammate);
    slots.clear();
    crowd
        .visit(roster, (layers, None), &Sector::disc(at, range), teammate, |slot| slots.push(slot));
}

/// Of the reports with one gist, only the first that reaches a hearer changes what it knows.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Gist {
    who: ActorId,
    priority: f32,
    sense: Name,
    seen: bool,
    made: Tick,
    age: Tick,
    team: Name,
    range: f64,
    memory: Option<Tick>,
    /// Tellers are compared only with those nearby: in one square, as wide as their range.
    square: [i32; 2],
}

impl Gist {
    fn of(report: &Report, teller: &Teller<'_>) -> Self {
        let &Report { sense, percept: Percept { who, priority, .. }, seen, made, age, .. } = report;
        let &Teller { at, range, team, agent } = teller;
        let square = [at.x, at.z].map(|metres| (f64::from(metres) / range) as i32);
        let memory = agent.sensor_set.memory(sense);
        Self { who, priority, sense, seen, made, age, team, range, memory, square }
    }

    fn hash(&self) -> u32 {
        let Self { who, priority, seen, made, age, range, memory, square: [x, z], .. } = *self;
        let (priority, memory) = (priority.to_bits().into(), memory.unwrap_or(0));
        let (sense, team) = (self.sense.as_str().bytes(), self.team.as_str().bytes());
        let numbers = [
            who.slot() as u64,
            priority,
            seen.into(),
            made,
            age,
            range.to_bits(),
            memory,
            x as u64,
            z as u64,
        ];
        let mix =
            |hash: u64, it: u64| (hash.rotate_left(23) ^ it).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (numbers.into_iter().chain(sense.chain(team).map(u64::from)).fold(0, mix) >> 32) as u32
    }
}

/// Storage for finding the reports that nobody needs.
#[derive(Debug, Default)]
pub(crate) struct Echoes {
    /// For each report, its gist and where its teller is; or none, once it is known to be needless.
    gists: Vec<Option<(Gist, Vec3)>>,
    /// The hash of each gist, and under it the place of its report.
    order: Vec<u64>,
}

impl Scratch {
    /// Drops the reports that would reach no teammate before another with the same gist. `before` is
    /// the tick that ran last.
    fn drop_echoes(
        &mut self,
        reports: &mut Vec<Report>,
        roster: &Roster,
        agents: &[Option<Agent>],
        before: Tick,
    ) {
        let Self { echoes: Echoes { gists, order }, crowd, near: untold, .. } = self;
        gists.clear();
        gists.extend(reports.iter().map(|report| {
            let teller = Teller::of(report.agent, roster, agents)?;
            roster.get(report.percept.who).map(|_| (Gist::of(report, &teller), teller.at))
        }));
        order.clear();
        order.extend(gists.iter().zip(0..).filter_map(|(it, place)| {
            it.as_ref().map(|(gist, _)| u64::from(gist.hash()) << 32 | place)
        }));
        order.sort_unstable();
        let (place, mut rest) = (|key: &u64| *key as u32 as usize, &order[..]);
        while let Some((gist, first)) = rest.first().and_then(|key| gists[place(key)]) {
            let alike = rest.iter().map_while(|key| gists[place(key)].filter(|it| it.0 == gist));
            let (count, area) = alike
                .fold((0, Bounds::new(first, first)), |(count, area), (_, at)| {
                    (count + 1, area.union(Bounds::new(at, at)))
                });
            let keys = rest.split_off(..count).unwrap_or_default();
            if count == 1 {
                continue;
            }
            let reach = gist.range + area.min.floor_distance(area.max);
            teammates(gist.team, first, reach, roster, crowd, untold);
            let body = |slot: u32| roster.bodies[slot as usize].as_ref();
            untold.retain(|&slot| {
                let at = body(slot).map_or(first, |body| body.pose.position());
                at.floor_distance(area.nearest(at)) <= gist.range
            });
            for place in keys.iter().map(place) {
                let teller = reports[place].agent;
                // One that still senses a hostile itself will take nobody's word about it.
                let is_sure = |agent: &Agent| {
                    let memory = &agent.sensing.memory;
                    memory.knows_since(gist.who, before)
                        && memory.get(gist.who).is_some_and(|it| it.hostile && it.holds.active != 0)
                };
                if !untold.is_empty() && agents[teller.slot()].as_ref().is_some_and(is_sure) {
                    untold.retain(|&slot| slot as usize != teller.slot());
                }
                let count = untold.len();
                gists[place].take_if(|&mut (_, at)| {
                    untold.retain(|&slot| {
                        body(slot).is_some_and(|it| {
                            it.id == teller || at.distance(it.pose.position()) > gist.range
                        })
                    });
                    untold.len() == count
                });
            }
        }
        let mut needed = gists.iter().map(Option::is_some);
        reports.retain(|_| needed.next() == Some(true));
    }
}

impl<R: Rays, E: FnMut(ActorId, PerceptionEvent)> Round<'_, R, E> {
    /// Tells teammates what was sensed at first hand in the tick before. What the budget puts off
    /// waits for as long as its teller remembers the actor.
    pub(super) fn pass_on_reports(&mut self, agents: &mut [Option<Agent>]) {
        self.reports.line_up();
        let mut reports = std::mem::take(&mut self.reports.waiting);
        self.scratch.drop_echoes(&mut reports, self.roster, agents, self.before);
        let mut done = 0;
        for told in reports.chunk_by(|a, b| a.agent == b.agent) {
            if self.meter.spend(Work::Sharing) {
                self.tell(agents, told);
                done += told.len();
            }
        }
        reports.drain(..done);
        self.reports.next = reports.first().map_or(0, |report| report.agent.slot());
        reports.retain_mut(|report| {
            report.age = report.age.saturating_add(self.now - self.before);
            Teller::of(report.agent, self.roster, agents)
                .is_some_and(|teller| teller.agent.sensing.memory.get(report.percept.who).is_some())
        });
        self.reports.waiting = reports;
    }

    /// Tells one agent's reports to each teammate in its range.
    fn tell(&mut self, agents: &mut [Option<Agent>], told: &[Report]) {
        let id = told[0].agent;
        let Some(Teller { at, range, team, agent }) = Teller::of(id, self.roster, agents) else {
            return;
        };
        let (sensor_set, Scratch { crowd, near, .. }) =
            (agent.sensor_set.clone(), &mut *self.scratch);
        teammates(team, at, range, self.roster, crowd, near);
        near.sort_unstable();
        for index in 0..self.scratch.near.len() {
            let Some(mut hearer) = self.observer(agents, self.scratch.near[index] as usize) else {
                continue;
            };
            if hearer.body.id == id || at.distance(hearer.body.pose.position()) > range {
                continue;
            }
            for word @ &Report { sense, percept, .. } in told {
                if percept.who != hearer.body.id
                    && !hearer.sensing.memory.knows_since(percept.who, self.before)
                    && let Some(place) = self.admit(&mut hearer, &percept, false)
                {
                    let memory =
                        hearer.sensor_set.memory(sense).or_else(|| sensor_set.memory(sense));
                    hearer.sensing.memory.tell(place, word, self.now, memory.unwrap_or(0));
                }
            }
        }
    }
}
