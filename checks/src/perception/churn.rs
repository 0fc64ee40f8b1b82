//! Every feature at once, while actors come and go and the budget changes. In each tick:
//!
//! - nothing is allocated, and the budget holds, by the host's own count of rays;
//! - no sensor waits past its round-robin turn;
//! - the events so far add up to just what the agents say that they know;
//! - nobody knows an actor that is gone, and a target is a hostile track;
//! - a twin that is now and then replaced by its own snapshot does exactly the same.

use std::collections::BTreeSet;

use arbitrary::Arbitrary;
use stakeout_ai::geometry::{Hit, Ray, Rays, Walls};
use stakeout_ai::perception::{
    Attitude, Hearing, Near, Noise, Perception, PerceptionEvent, Profile, Sensor, Sight, WhenFull,
};
use stakeout_ai::{ActorId, Budget, Meter, Name, Pose, Rate, Tick, Time, Vec3, Work};

use crate::walls::{Level, Point, metres};

const SLOTS: usize = 20;
const SENSES: [&str; 4] = [Sensor::SIGHT, Sensor::HEARING, "smell", Sensor::SHARED];
const WORKS: [Work; 3] = [Work::Sensors, Work::Candidates, Work::Rays];

#[derive(Arbitrary, Debug)]
pub(super) struct Story {
    kinds: [Kind; 3],
    cast: [(u8, Place); SLOTS],
    limits: [Option<u8>; 3],
    level: Level,
    steps: [(Step, u8); 48],
}

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Kind {
    team: u8,
    eyes: (Organ, Option<Organ>),
    ear: Option<Organ>,
    nose: Option<(Organ, bool)>,
    slots: u8,
    rejects: bool,
    share: Option<u8>,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Organ {
    range: u8,
    shape: u8,
    memory: u8,
    every: u8,
    delay: u8,
    notice: u8,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Place(Point, u8);

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Step {
    Toggle(u8, u8, Place),
    Respawn(u8, u8, Place),
    Move([(u8, Place); 2]),
    Noise(Option<u8>, Place, u8),
    Stimulus(u8, u8, u8),
    Enable(u8, bool),
    Forget(u8, u8),
    Team(u8, u8),
    Peace(bool),
    Budget([Option<u8>; 3]),
    Restore,
}

pub(super) fn budget(limits: [Option<u8>; 3]) -> Budget {
    let limits = WORKS.into_iter().zip(limits).filter_map(|(work, limit)| Some((work, limit?)));
    limits.fold(Budget::default(), |budget, (work, limit)| {
        budget.with_limit(work, (limit % 16).into())
    })
}

fn team(number: u8) -> Option<Name> {
    [None, Some("red"), Some("blue")][usize::from(number % 3)].map(Name::new)
}

impl Place {
    fn pose(self) -> Pose {
        let position = match self.1 {
            255 => Vec3::new(f32::MAX, f32::MAX, f32::MAX),
            254 => Vec3::new(f32::MIN, 0.0, f32::MAX),
            253 => Vec3::new(f32::MIN, f32::MIN, 0.0),
            _ => metres(self.0.steps(), 0.5),
        };
        Pose::new(position, Vec3::EAST.turned(f64::from(self.1) * 15.0)).unwrap()
    }
}

impl Organ {
    fn fit(self, sensor: Sensor) -> Sensor {
        let seldom = |number: u8| Time::ticks(u64::from(number % 12).saturating_sub(7));
        sensor.with(|sensor| {
            sensor.range =
                Some(if self.range > 240 { f32::MAX } else { f32::from(self.range % 16) });
            sensor.lose_range = sensor.range.map(|range| range + f32::from(self.shape % 2));
            (sensor.memory, sensor.every) =
                (Time::ticks((self.memory % 24).into()), seldom(self.every));
            (sensor.offset, sensor.turn) =
                ([f32::from(self.shape / 200), 0.0], f32::from(self.shape / 128) * 90.0);
            if !sensor.sense().senses_noises() {
                (sensor.delay, sensor.notice) = (seldom(self.delay), seldom(self.notice));
            }
        })
    }
}

impl Kind {
    fn profile(self) -> Profile {
        let eye = |organ: Organ| {
            let sight = Sight::new(f32::from(organ.shape % 9) * 45.0).unwrap();
            organ.fit(Sensor::sight(0.0, sight.with_near(Near::Radius(1.0)).unwrap()))
        };
        let ear = |organ: Organ| {
            let hearing = Hearing::default().with_occlusion(f32::from(organ.shape % 3) / 2.0);
            organ.fit(Sensor::hearing(0.0, hearing.unwrap()))
        };
        let nose = |(organ, sustained): (Organ, bool)| {
            organ.fit(Sensor::plain("smell").with(|nose| nose.sustained = sustained))
        };
        let mut profile = Profile::default().with_sensor(eye(self.eyes.0));
        profile.sensors.extend(
            [self.eyes.1.map(eye), self.ear.map(ear), self.nose.map(nose)].into_iter().flatten(),
        );
        (profile.team, profile.slots) = (team(self.team), usize::from(self.slots % 8) + 1);
        (profile.share, profile.seen_at) = (self.share.map(f32::from), vec![0.5, 2.0]);
        profile.when_full = if self.rejects { WhenFull::Reject } else { WhenFull::Evict };
        profile
    }
}

struct Counted<'a>(&'a Walls, u64);

impl Rays for Counted<'_> {
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        self.1 += 1;
        self.0.cast(ray)
    }
}

/// One service and its host.
struct Run<'a> {
    perception: Perception,
    profiles: &'a [Profile; 3],
    /// For each slot: its generation, and its actor's kind if it has one.
    cast: [(u32, Option<usize>); SLOTS],
    budget: Budget,
    events: Vec<(ActorId, PerceptionEvent)>,
}

impl<'a> Run<'a> {
    fn new(story: &Story, profiles: &'a [Profile; 3]) -> Self {
        let (cast, events) = ([(0, None); SLOTS], Vec::with_capacity(1 << 14));
        let mut run = Self {
            perception: Self::service(),
            profiles,
            cast,
            budget: budget(story.limits),
            events,
        };
        for (slot, &(kind, place)) in (0..).zip(&story.cast) {
            run.toggle(slot, kind, place);
        }
        run
    }

    fn service() -> Perception {
        Perception::new(Rate::new(10).unwrap(), SLOTS).with_noises(3)
    }

    fn id(&self, slot: u8) -> ActorId {
        let slot = usize::from(slot) % SLOTS;
        ActorId::new(slot as u32, self.cast[slot].0)
    }

    fn toggle(&mut self, slot: u8, kind: u8, place: Place) {
        let (id, kind) = (self.id(slot), usize::from(kind % 3));
        if self.cast[id.slot()].1.is_some() {
            self.perception.remove(id).unwrap();
            self.cast[id.slot()] = (id.generation() + 1, None);
        } else {
            self.perception.add(id, slot.into(), &self.profiles[kind], place.pose()).unwrap();
            self.cast[id.slot()].1 = Some(kind);
        }
    }

    /// A step about an actor that is absent is refused, which must do no harm either.
    fn act(&mut self, step: Step) {
        let ids: [ActorId; 256] = std::array::from_fn(|slot| self.id(slot as u8));
        let (id, emit) =
            (|slot: u8| ids[usize::from(slot)], &mut |id, event| self.events.push((id, event)));
        let perception = &mut self.perception;
        match step {
            Step::Toggle(slot, kind, place) => self.toggle(slot, kind, place),
            Step::Respawn(slot, kind, place) => (0..2).for_each(|_| self.toggle(slot, kind, place)),
            Step::Move(moves) => {
                moves.iter().for_each(|&(slot, to)| _ = perception.set_pose(id(slot), to.pose()))
            }
            Step::Noise(by, at, radius) => {
                _ = perception.make_noise(
                    Noise::new(at.pose().position(), radius.into(), "noise")
                        .with_source(by.map(id)),
                );
            }
            Step::Stimulus(to, by, sense) => {
                _ = perception.stimulate(
                    id(to),
                    SENSES[usize::from(sense % 4)],
                    id(by),
                    Vec3::ZERO,
                );
            }
            Step::Enable(slot, enabled) => _ = perception.set_enabled(id(slot), enabled, emit),
            Step::Forget(slot, about) => _ = perception.forget(id(slot), id(about), emit),
            Step::Team(slot, number) => _ = perception.set_team(id(slot), team(number)),
            Step::Peace(peace) => {
                let attitude = if peace { Attitude::Neutral } else { Attitude::Hostile };
                perception.set_attitude("red", "blue", attitude);
            }
            Step::Budget(limits) => self.budget = budget(limits),
            Step::Restore => {}
        }
    }

    fn snapshot(&self) -> Vec<u8> {
        postcard::to_allocvec(&self.perception.save()).unwrap()
    }

    fn restore(&mut self) {
        let state = postcard::from_bytes(&self.snapshot()).unwrap();
        self.perception = Self::service();
        self.perception
            .restore(state, |id| self.cast[id.slot()].1.map(|kind| &self.profiles[kind]))
            .unwrap();
    }

    fn tick(&mut self, now: Tick, walls: &Walls) -> Meter {
        let (mut meter, mut rays) = (Meter::new(&self.budget), Counted(walls, 0));
        let allocations = allocation_counter::measure(|| {
            self.perception
                .tick(now, &mut meter, &mut rays, &mut |id, event| self.events.push((id, event)));
        });
        assert_eq!((allocations.count_total, rays.1), (0, meter.used(Work::Rays)));
        assert!(WORKS.iter().all(|&work| {
            self.budget.limit(work).is_none_or(|limit| meter.used(work) <= limit.into())
        }));
        meter
    }

    fn present(&self) -> impl Iterator<Item = ActorId> {
        (0..SLOTS as u8).map(|slot| self.id(slot)).filter(|id| self.cast[id.slot()].1.is_some())
    }
}

/// What the events have said: for each agent and actor, the senses that have noticed it.
#[derive(Default)]
struct Ledger {
    noticed: BTreeSet<(ActorId, ActorId, Name)>,
    targets: BTreeSet<(ActorId, ActorId)>,
}

impl Ledger {
    fn enter(&mut self, run: &Run<'_>) {
        let sustained = |agent: ActorId, sense| {
            let sensors =
                run.cast[agent.slot()].1.map_or(&[][..], |kind| &run.profiles[kind].sensors);
            sensors.iter().any(|sensor| sensor.name == sense && sensor.sustained)
        };
        for &(agent, event) in &run.events {
            let balanced = match event {
                PerceptionEvent::Noticed { who, sense, .. } => {
                    self.noticed.insert((agent, who, sense))
                }
                PerceptionEvent::Lost { who, sense, .. } => {
                    self.noticed.remove(&(agent, who, sense))
                }
                PerceptionEvent::Forgot { who, sense: Some(sense), .. } => {
                    self.noticed.remove(&(agent, who, sense)) != sustained(agent, sense)
                }
                PerceptionEvent::Targeted { from, to, .. } => {
                    from.is_none_or(|from| self.targets.remove(&(agent, from)))
                        && to.is_none_or(|to| self.targets.insert((agent, to)))
                }
                _ => true,
            };
            assert!(balanced, "{agent:?}: {event:?}");
        }
        let (mut said, senses) = (Self::default(), SENSES.map(Name::new));
        for agent in run.present() {
            let percepts = run.perception.of(agent).unwrap();
            for who in percepts.tracks().iter().map(|track| track.who()) {
                assert!(who != agent && run.perception.of(who).is_some() && percepts.is_enabled());
                assert!(senses.iter().any(|&sense| percepts.knows_by(who, sense)));
                assert!(percepts.sees(who) || !percepts.sees_now(who));
                let has = |&sense: &Name| {
                    if sustained(agent, sense) {
                        percepts.senses(who, sense)
                    } else {
                        percepts.knows_by(who, sense)
                    }
                };
                said.noticed
                    .extend(senses.iter().copied().filter(has).map(|sense| (agent, who, sense)));
            }
            let hostile = |who| percepts.attitude(who) == Some(Attitude::Hostile);
            assert_eq!(
                percepts.target().is_some(),
                percepts.tracks().iter().any(|track| hostile(track.who()))
            );
            assert!(percepts.target().is_none_or(|track| hostile(track.who())));
            said.targets.extend(percepts.target().map(|track| (agent, track.who())));
        }
        self.noticed.retain(|&(agent, ..)| run.perception.of(agent).is_some());
        self.targets.retain(|&(agent, _)| run.perception.of(agent).is_some());
        assert_eq!((&self.noticed, &self.targets), (&said.noticed, &said.targets));
    }
}

pub(super) fn check(story: Story) {
    let (profiles, walls) =
        (story.kinds.map(Kind::profile), story.level.walls(|steps| metres(steps, 0.5)));
    let (mut run, mut twin) = (Run::new(&story, &profiles), Run::new(&story, &profiles));
    let (mut ledger, mut now, mut most_sensors) = (Ledger::default(), 0, 0);
    // Each tick, and the visits made up to its end.
    let mut visits = vec![(0, 0)];
    for &(step, jump) in &story.steps {
        run.act(step);
        twin.act(step);
        if let Step::Restore = step {
            twin.restore();
        }
        now += if jump > 240 { 40 } else { 1 };
        let meter = run.tick(now, &walls);
        assert_eq!((&meter, &run.events), (&twin.tick(now, &walls), &twin.events));
        ledger.enter(&run);
        run.events.clear();
        twin.events.clear();

        // While a sensor waits, no other is visited twice.
        let total = visits[visits.len() - 1].1 + meter.used(Work::Sensors);
        visits.push((now, total));
        let sensors: Vec<_> =
            run.present().flat_map(|id| run.perception.of(id).unwrap().sensors()).collect();
        most_sensors = most_sensors.max(sensors.len() as u64);
        for waited in sensors.iter().filter_map(|status| status.awaiting_turn) {
            let (_, before) = visits.iter().find(|&&(tick, _)| tick == now - waited).unwrap();
            assert!(total - before < most_sensors, "a sensor was passed over");
        }
    }
    assert_eq!(run.snapshot(), twin.snapshot());
}
