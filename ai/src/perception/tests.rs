//! What only a Rust caller can reach. The rules themselves are in `scenarios/perception`.

use std::sync::Arc;

use super::*;
use crate::geometry::{Hit, Shape, Wall, WallId, Walls};
use crate::{ActorId, Budget, Error, Meter, Pose, Rate, Tick, Time, Vec3, Work};

const GUARD: ActorId = id(0);

const fn id(slot: u32) -> ActorId {
    ActorId::new(slot, 0)
}

fn at(position: [f32; 2]) -> Pose {
    Pose::new(position, Vec3::EAST).unwrap()
}

fn eye() -> Sensor {
    Sensor::sight(10.0, Sight::new(90.0).unwrap())
}

/// A guard at the origin that faces east, with a wall ahead and to its right.
struct Yard {
    perception: Perception,
    walls: Walls,
    now: Tick,
}

impl Yard {
    fn new(sensor: Sensor, others: &[[f32; 2]]) -> Self {
        let mut perception = Perception::new(Rate::default(), 8).with_noises(2);
        perception.add(GUARD, 0, &Profile::default().with_sensor(sensor), at([0.0, 0.0])).unwrap();
        for (slot, &position) in (1..).zip(others) {
            perception.add(id(slot), 0, &Profile::default(), at(position)).unwrap();
        }
        let walls = Walls::new([Wall::new(Shape::rect([2.0, 1.0], [3.0, 3.0]).unwrap())]).unwrap();
        Self { perception, walls, now: 0 }
    }

    fn tick(&mut self, budget: Budget) -> Vec<PerceptionEvent> {
        let (mut events, meter) = (Vec::new(), &mut Meter::new(&budget));
        self.perception.tick(self.now, meter, &mut self.walls, &mut |_, event| events.push(event));
        self.now += 1;
        events
    }

    fn guard(&self) -> Percepts<'_> {
        self.perception.of(GUARD).unwrap()
    }
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let mut perception = Yard::new(eye(), &[[5.0, 0.0]]).perception;
    let bytes = |perception: &Perception| postcard::to_allocvec(&perception.save()).unwrap();
    let (before, plain, here) = (bytes(&perception), Profile::default(), Pose::default());
    let endless = Profile::default().with_sensor(eye().with_range(f32::INFINITY));
    let stale = ActorId::new(1, 1);
    assert_eq!(perception.add(id(1), 0, &plain, here), Err(Error::Repeated(id(1))));
    assert!(matches!(perception.add(id(8), 0, &plain, here), Err(Error::Full { capacity: 8, .. })));
    assert!(matches!(perception.add(id(2), 0, &endless, here), Err(Error::NotFinite { .. })));
    assert_eq!(perception.set_pose(stale, here), Err(Error::StaleHandle(stale)));
    assert!(perception.set_priority(GUARD, f32::NAN).is_err());
    assert!(perception.make_noise(Noise::new([0.0, 0.0], -1.0, "step")).is_err());
    assert!(perception.stimulate(GUARD, "touch", id(1), Vec3::ZERO).is_err());
    assert!(perception.restore(perception.save(), |_| None).is_err());
    assert_eq!(bytes(&perception), before);
}

#[test]
fn an_explanation_names_the_test_that_failed_and_its_margin() {
    let yard = Yard::new(eye(), &[[5.0, 0.0], [12.0, 5.0], [0.0, -4.0], [6.0, 6.0]]);
    let look = |slot| yard.guard().explain(id(slot), &mut &yard.walls)[0].look;
    let hit = Hit { wall: WallId::new(0), at: Vec3::new(2.0, 1.5, 2.0) };
    assert_eq!(look(1), Look::Detected);
    assert_eq!(look(2), Look::Missed(Miss::Range { distance: 13.0, range: 10.0 }));
    assert_eq!(look(3), Look::Missed(Miss::Cone { off_axis: 90.0, limit: 45.0 }));
    assert_eq!(look(4), Look::Missed(Miss::Blocked(hit)));
    assert_eq!(yard.guard().in_view().collect::<Vec<_>>(), [id(1), id(4)]);
}

#[test]
fn a_pick_takes_the_highest_finite_priority_in_sight_and_stops_at_a_deferral() {
    let yard = Yard::new(eye(), &[[5.0, 0.0], [6.0, 6.0], [5.0, -1.0], [5.0, -2.0]]);
    let ranked = [(id(1), 1.0), (id(2), 9.0), (id(3), f32::INFINITY), (id(4), 2.0)];
    let pick = |count, budget| {
        let candidates = ranked.into_iter().cycle().take(count);
        yard.guard().pick_visible(candidates, &mut Meter::new(&budget), &mut &yard.walls)
    };
    let limited = |work, limit| pick(usize::MAX, Budget::default().with_limit(work, limit));
    assert_eq!(pick(4, Budget::default()), Pick { best: Some(id(4)), complete: true });
    assert_eq!(limited(Work::Rays, 2), Pick { best: Some(id(1)), complete: false });
    assert_eq!(limited(Work::Candidates, 50), Pick { best: Some(id(4)), complete: false });
}

#[test]
fn the_best_track_is_seen_then_young_then_lowest() {
    let mut yard = Yard::new(eye(), &[[5.0, 0.0], [5.0, -1.0], [5.0, -2.0]]);
    let best = |yard: &Yard, groups: &[_]| yard.guard().best_track(groups).map(Track::who);
    yard.tick(Budget::default());
    assert_eq!((best(&yard, &[]), best(&yard, &["loot".into()])), (Some(id(1)), None));
    for (hides, expected) in [(1, 2), (2, 3), (3, 3)] {
        yard.perception.set_pose(id(hides), at([-5.0, 0.0])).unwrap();
        yard.tick(Budget::default());
        assert_eq!(best(&yard, &[]), Some(id(expected)));
    }
}

#[test]
fn a_policy_replaces_the_choice_of_target() {
    let mut yard = Yard::new(eye(), &[[5.0, 0.0], [9.0, 0.0]]);
    let last = |choice: &Choice<'_>| choice.hostiles().last().map(Track::who);
    yard.perception.set_target_policy(Arc::new(last));
    yard.tick(Budget::default());
    assert_eq!(yard.guard().target().map(Track::who), Some(id(2)));
}

#[test]
fn a_full_buffer_keeps_the_latest_noises() {
    let mut yard = Yard::new(Sensor::hearing(10.0, Hearing::default()), &[]);
    let noises = [1.0, 2.0, 3.0].map(|x| Noise::new([x, 0.0], 10.0, "step"));
    noises.iter().for_each(|&noise| yard.perception.make_noise(noise).unwrap());
    let heard = noises.map(|noise| PerceptionEvent::Heard { noise, muffled: false });
    assert_eq!(yard.tick(Budget::default()), heard[1..]);
    assert_eq!(yard.perception.metrics().overflowed, 1);
}

#[test]
fn a_delayed_look_never_passes_to_a_new_identity() {
    let mut yard = Yard::new(eye().with(|eye| eye.delay = Time::ticks(2)), &[[5.0, 0.0]]);
    yard.tick(Budget::default());
    yard.perception.remove(id(1)).unwrap();
    yard.perception.add(ActorId::new(1, 1), 0, &Profile::default(), at([-5.0, 0.0])).unwrap();
    assert!((0..4).all(|_| yard.tick(Budget::default()).is_empty()));
}

#[test]
fn awareness_waits_while_looks_are_deferred() {
    let mut yard = Yard::new(eye().with(|eye| eye.notice = Time::ticks(8)), &[[5.0, 0.0]]);
    let mut after = |ticks, budget| {
        (0..ticks).for_each(|_| _ = yard.tick(budget));
        yard.guard().awareness(id(1))
    };
    assert_eq!(after(2, Budget::default()), 1.0 / 8.0);
    assert_eq!(after(10, Budget::default().with_limit(Work::Rays, 0)), 2.0 / 8.0);
    assert_eq!(after(1, Budget::default()), 1.0);
}

#[test]
fn the_farthest_actors_are_seen_with_the_longest_range() {
    let mut yard = Yard::new(eye().with_range(f32::MAX), &[[f32::MAX, 0.0], [f32::MAX, f32::MIN]]);
    yard.tick(Budget::default());
    assert!(yard.guard().sees(id(1)) && !yard.guard().sees(id(2)));
}

#[test]
fn sensors_that_were_made_alike_are_equal() {
    let eye = |fov| Sensor::new("eye", Sight::new(fov).unwrap());
    assert_eq!(eye(90.0), eye(90.0));
    assert_ne!(eye(90.0), eye(91.0));
    assert_ne!(eye(90.0), Sensor::plain("eye"));
}
