//! 10,000 observers, against the same job built on parry2d.

use std::error::Error;

use parry2d::bounding_volume::Aabb;
use parry2d::math::Vector;
use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use parry2d::query::{Ray, RayCast};
use stakeout_ai::geometry::{Shape, maths};
use stakeout_ai::{Meter, Vec3};
use stakeout_benches::sensing::{FOV, Floor, RANGE, Walker, Watch, eye};
use stakeout_benches::{cpu_time, percentile};

const OBSERVERS: usize = 10_000;
const TICKS: u32 = 300;

pub(crate) fn ratio() -> Result<f64, Box<dyn Error>> {
    let mut floor = Floor::new(OBSERVERS, OBSERVERS / 10);
    let (mut watch, mut peer) = (Watch::new(&floor, eye()?)?, Peer::new(&floor));
    let (mut ours, mut theirs, mut sightings, mut ties) = (Vec::new(), Vec::new(), 0, 0);
    for tick in 0..TICKS {
        floor.advance();
        let mut result = Ok(());
        ours.push(cpu_time(|| result = watch.tick(&floor, &mut Meter::default())));
        theirs.push(cpu_time(|| peer.tick(&floor, tick)));
        result?;
        let (agreed, tied) = compare(&floor, &watch, &peer, tick)?;
        (sightings, ties) = (sightings + agreed, ties + tied);
    }
    let (ours, theirs) = (percentile(&mut ours, 50), percentile(&mut theirs, 50));
    eprintln!(
        "sensing: {ours:.2?} a tick against {theirs:.2?}; {sightings} sightings alike, {ties} too close to call"
    );
    Ok(theirs.div_duration_f64(ours))
}

#[derive(Clone, Copy)]
struct Track {
    target: u32,
    seen: u32,
    position: Vector,
}

struct Peer {
    boxes: Vec<Aabb>,
    walls: Bvh,
    tracks: Vec<Vec<Track>>,
}

fn flat(point: Vec3) -> Vector {
    Vector::new(point.x, point.z)
}

impl Peer {
    const SLOTS: usize = 16;

    fn new(floor: &Floor) -> Self {
        let boxes: Vec<Aabb> =
            floor.walls.iter().map(|wall| Aabb::new(flat(wall.min), flat(wall.max))).collect();
        let tracks = floor.observers.iter().map(|_| Vec::with_capacity(Self::SLOTS)).collect();
        Self { walls: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), boxes, tracks }
    }

    #[inline(never)]
    fn tick(&mut self, floor: &Floor, now: u32) {
        let points = floor
            .targets
            .iter()
            .map(|target| Aabb::new(flat(target.position), flat(target.position)));
        let targets = Bvh::from_iter(BvhBuildStrategy::Binned, points.enumerate());
        let cos = maths::sin_cos_degrees(f64::from(FOV) / 2.0).1 as f32;
        for (observer, tracks) in floor.observers.iter().zip(&mut self.tracks) {
            let (eye, facing) = (flat(observer.position), flat(observer.facing));
            for target in
                targets.intersect_aabb(&Aabb::from_half_extents(eye, Vector::splat(RANGE)))
            {
                let position = flat(floor.targets[target as usize].position);
                let offset = position - eye;
                let squared = offset.length_squared();
                if squared > RANGE * RANGE || offset.dot(facing) < squared.sqrt() * cos {
                    continue;
                }
                let ray = Ray::new(eye, offset);
                let wall =
                    |wall: u32, limit| self.boxes[wall as usize].cast_local_ray(&ray, limit, true);
                if self.walls.cast_ray(&ray, 1.0, wall).is_none() {
                    remember(tracks, Track { target, seen: now, position });
                }
            }
        }
    }
}

fn remember(tracks: &mut Vec<Track>, new: Track) {
    if let Some(track) = tracks.iter_mut().find(|track| track.target == new.target) {
        *track = new;
    } else if tracks.len() < Peer::SLOTS {
        tracks.push(new);
    } else if let Some(stalest) = tracks.iter_mut().min_by_key(|track| track.seen) {
        *stalest = new;
    }
}

/// Counts the sightings of this tick that both sides made, and those that rounding could settle
/// either way. Any other is an error.
fn compare(
    floor: &Floor,
    watch: &Watch,
    peer: &Peer,
    now: u32,
) -> Result<(u64, u64), Box<dyn Error>> {
    let (mut agreed, mut ties) = (0, 0);
    for (index, (observer, tracks)) in floor.observers.iter().zip(&peer.tracks).enumerate() {
        let percepts =
            watch.perception.of(floor.observer_id(index)).ok_or("an observer is gone")?;
        let ours = percepts.tracks().iter().filter(|track| percepts.sees_now(track.who()));
        let ours = ours.map(|track| (track.who().slot() - OBSERVERS, flat(track.position())));
        let theirs = tracks.iter().filter(|track| track.seen == now);
        let theirs = theirs.map(|track| (track.target as usize, track.position));
        let both = |sighting| {
            ours.clone().any(|our| our == sighting) && theirs.clone().any(|their| their == sighting)
        };
        agreed += ours.clone().filter(|&sighting| both(sighting)).count() as u64;
        for (target, _) in ours.clone().chain(theirs.clone()).filter(|&sighting| !both(sighting)) {
            if !is_tie(floor, observer, floor.targets[target].position) {
                return Err(format!(
                    "the two differ on observer {index} and target {target} in tick {now}"
                )
                .into());
            }
            ties += 1;
        }
    }
    Ok((agreed, ties))
}

/// Whether the target is within 2 mm of the range, of the cone's edge or of a shadow's edge.
fn is_tie(floor: &Floor, observer: &Walker, target: Vec3) -> bool {
    const CLOSE: f32 = 0.002;
    let (eye, distance) = (observer.position, observer.position.distance(target));
    let off_edge = observer.facing.turn_to(target - eye).abs() - f64::from(FOV) / 2.0;
    let blocked = |margin| {
        let mut walls = floor.walls.iter().map(|wall| wall.grown(margin));
        walls.any(|wall| {
            Shape::rect(wall.min, wall.max).is_ok_and(|wall| wall.touches_segment(eye, target))
        })
    };
    (distance - f64::from(RANGE)).abs().min(maths::radians(off_edge).abs() * distance)
        < CLOSE.into()
        || blocked(CLOSE) != blocked(-CLOSE)
}
