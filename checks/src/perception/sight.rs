//! Who sees whom in a scene that stands still.

use arbitrary::Arbitrary;
use stakeout_ai::geometry::maths;
use stakeout_ai::perception::{Near, Perception, Profile, Sensor, Sight};
use stakeout_ai::{ActorId, Budget, Meter, Pose, Rate, Time, Vec3};

use crate::walls::{Level, Point, metres};

const ACTORS: usize = 24;
const SCALE: f32 = 0.5;

#[derive(Arbitrary, Clone, Debug)]
pub(super) struct Scene {
    actors: [Actor; ACTORS],
    limits: [Option<u8>; 3],
    shift: (i16, i16),
    level: Level,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Actor {
    eye: Point,
    facing: Point,
    tilted: bool,
    planar: bool,
    range: u8,
    fov: u8,
    near: u8,
    /// Whether it can be seen a step above its eye too.
    tall: bool,
    team: u8,
    every: u8,
}

impl Actor {
    fn range(self) -> f32 {
        f32::from(self.range % 24) * SCALE
    }

    fn fov(self) -> f32 {
        f32::from(self.fov % 25) * 15.0
    }

    fn near(self) -> Option<f32> {
        (self.near >= 224).then(|| f32::from(self.near % 8) * SCALE)
    }

    fn team(self) -> Option<&'static str> {
        [None, Some("red"), Some("red"), Some("blue")][usize::from(self.team % 4)]
    }

    fn facing(self) -> [i64; 3] {
        match self.facing.steps() {
            [0, _, 0] => [1, 0, 0],
            [x, y, z] => [x, if self.tilted { 2 * y - 4 } else { 0 }, z],
        }
    }

    fn profile(self) -> Profile {
        let mut sight = Sight::new(self.fov()).unwrap();
        if let Some(radius) = self.near() {
            sight = sight.with_near(Near::Radius(radius)).unwrap();
        }
        let mut profile =
            Profile::default().with_sensor(Sensor::sight(self.range(), sight).with(|eye| {
                (eye.planar, eye.every) = (self.planar, Time::ticks((self.every % 4).into()));
                (eye.fresh, eye.memory) = (Some(Time::secs(1000)), Time::secs(1000));
            }));
        (profile.team, profile.slots) = (self.team().map(Into::into), ACTORS);
        profile.eye = metres(self.eye.steps(), SCALE).y;
        profile.seen_at.extend(self.tall.then_some(profile.eye + SCALE));
        profile
    }

    /// Works by angles and whole numbers, and shares nothing with the runtime. It gives no answer
    /// where rounding could settle a millimetre's slack either way.
    fn sees(self, other: Self, level: &Level) -> Option<bool> {
        let (from, to) = (self.eye.steps(), other.eye.steps());
        let flatten = |[x, y, z]: [i64; 3]| [x, if self.planar { 0 } else { y }, z];
        let (offset, facing) =
            (flatten([0, 1, 2].map(|axis| to[axis] - from[axis])), flatten(self.facing()));
        let dot =
            |a: [i64; 3], b: [i64; 3]| (0..3).map(|axis| a[axis] * b[axis]).sum::<i64>() as f64;
        let distance = dot(offset, offset).sqrt() * f64::from(SCALE);
        let cosine = dot(offset, facing) / (dot(offset, offset) * dot(facing, facing)).sqrt();
        let angle = if distance == 0.0 { 0.0 } else { maths::acos(cosine.clamp(-1.0, 1.0)) };
        let past_cone = (angle - maths::radians(f64::from(self.fov()) / 2.0)) * distance;
        let past_near = self.near().map_or(f64::INFINITY, |near| distance - f64::from(near));
        let outside = (distance - f64::from(self.range())).max(past_cone).min(past_near);
        let clear = |rise| {
            let to = [to[0], to[1] + rise, to[2]];
            from == to || level.first_touch(from, to).is_none()
        };
        let friends = self.team().is_some() && self.team() == other.team();
        ((outside - 0.001).abs() > 1e-5)
            .then(|| !friends && outside < 0.001 && (clear(0) || (other.tall && clear(1))))
    }
}

fn id(slot: usize) -> ActorId {
    ActorId::new(slot as u32, 0)
}

fn pairs() -> impl Iterator<Item = (usize, usize)> {
    (0..ACTORS).flat_map(|a| (0..ACTORS).map(move |b| (a, b))).filter(|(a, b)| a != b)
}

impl Scene {
    /// Who sees whom once every sensor has got through a look. `east` is 1, or -1 in a mirror.
    fn run(&self, budget: &Budget, east: i64, (dx, dz): (i16, i16)) -> [[bool; ACTORS]; ACTORS] {
        let place =
            |[x, y, z]: [i64; 3]| metres([east * x + i64::from(dx), y, z + i64::from(dz)], SCALE);
        let (mut walls, mut perception) =
            (self.level.walls(place), Perception::new(Rate::default(), ACTORS));
        for (slot, actor) in self.actors.iter().enumerate() {
            let [x, y, z] = actor.facing();
            let facing: Vec3 = metres([east * x, y, z], 1.0);
            let pose = Pose::new(place(actor.eye.steps()).with_y(0.0), facing).unwrap();
            perception.add(id(slot), slot as u64, &actor.profile(), pose).unwrap();
        }
        // A look at everyone takes at most a test and two rays a pair. Nobody may take much longer.
        let (mut ticks, mut finished) = (0..4 * (ACTORS * ACTORS) as u64, [false; ACTORS]);
        while finished.contains(&false) {
            let now = ticks.next().expect("a sensor is starved");
            perception.tick(now, &mut Meter::new(budget), &mut walls, &mut |_, _| {});
            for (slot, finished) in finished.iter_mut().enumerate() {
                *finished |= perception
                    .of(id(slot))
                    .unwrap()
                    .sensors()
                    .all(|status| status.looked.is_some());
            }
        }
        std::array::from_fn(|a| std::array::from_fn(|b| perception.of(id(a)).unwrap().sees(id(b))))
    }

    fn changed(&self, change: impl Fn(&mut Actor)) -> [[bool; ACTORS]; ACTORS] {
        let mut scene = self.clone();
        scene.actors.iter_mut().for_each(change);
        scene.run(&Budget::default(), 1, (0, 0))
    }
}

pub(super) fn check(scene: Scene) {
    let seen = scene.changed(|_| {});
    for (a, b) in pairs() {
        let expected = scene.actors[a].sees(scene.actors[b], &scene.level);
        assert!(
            expected.is_none_or(|expected| expected == seen[a][b]),
            "{a} sees {b}: {expected:?}"
        );
    }
    let budget = super::churn::budget(scene.limits.map(|limit| limit.map(|limit| limit % 8 + 1)));
    assert_eq!(scene.run(&budget, 1, (0, 0)), seen, "on a budget");
    assert_eq!(scene.run(&Budget::default(), -1, (0, 0)), seen, "in a mirror");
    assert_eq!(scene.run(&Budget::default(), 1, scene.shift), seen, "shifted");

    let wider = scene.changed(|actor| actor.fov = (actor.fov % 25 + 1).min(24));
    let longer = scene.changed(|actor| actor.range = (actor.range % 24 + 1).min(23));
    assert!(
        pairs().all(|(a, b)| !seen[a][b] || (wider[a][b] && longer[a][b])),
        "a larger view lost a target"
    );

    let equal = scene.changed(|actor| {
        *actor = Actor { range: 16, fov: 24, near: 0, tall: false, planar: false, ..*actor }
    });
    assert!(pairs().all(|(a, b)| equal[a][b] == equal[b][a]), "sight is one-sided");
}
