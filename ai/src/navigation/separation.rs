//! The push that keeps agents apart.

use super::Separation;
use super::mover::{Mover, Stride};
use crate::Vec3;
use crate::geometry::{Bounds, maths};

/// Metres of overlap that are left alone, so that a crowd comes to rest.
const SETTLED: f64 = 1e-3;
/// The most actors of one square that an agent looks at. It keeps a heap of them from costing the
/// square of their number; in a heap, any few are as good as the nearest.
const SAMPLE: usize = 2 * Separation::MAX_NEIGHBOURS;
/// A chaser stops behind another that is this much of its distance too near.
const GIVE: f64 = 0.25;

/// Every actor, filed by the square of the floor that it stands on. It is rebuilt in each tick.
#[derive(Debug, Default)]
pub(super) struct Crowd {
    /// Metres across a square, and the most that anyone keeps away.
    side: f64,
    /// Where each bucket of squares starts in `members`.
    starts: Vec<u32>,
    members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Member {
    slot: u32,
    position: Vec3,
    square: [i32; 2],
    /// The way that it heads, or zero at rest, if it is a chaser that keeps apart.
    chasing: Option<Vec3>,
}

/// What a mover's neighbours ask of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Push {
    /// A move, east and south.
    pub(super) offset: [f64; 2],
    /// How much of its stride a chaser gives up to those ahead of it, from 0 to 1. Without it,
    /// the back of a crowd would press on until all stood in one heap.
    pub(super) yielded: f64,
}

impl Crowd {
    /// Makes room for this many actors. It may allocate.
    pub(super) fn grow_to(&mut self, actors: usize) {
        self.members.clear();
        self.members.reserve(actors);
        self.starts.resize((2 * actors).next_power_of_two() + 1, 0);
    }

    pub(super) fn file(&mut self, movers: &[Option<Mover>]) {
        let movers = || movers.iter().flatten();
        let distances = movers().filter_map(|mover| Some(mover.body.separation?.distance));
        self.side = distances.fold(SETTLED, |side, distance| side.max(distance.into()));
        self.starts.fill(0);
        for mover in movers() {
            let bucket = self.bucket(self.square(mover.position));
            self.starts[bucket] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.members.resize(total as usize, Member::default());
        for mover in movers().rev() {
            let Mover { id, position, .. } = *mover;
            let square = self.square(position);
            let bucket = self.bucket(square);
            self.starts[bucket] -= 1;
            let slot = id.slot() as u32;
            let is_chaser = mover.body.separation.is_some() && mover.is_chasing();
            let chasing = is_chaser.then(|| mover.heading.unwrap_or_default());
            self.members[self.starts[bucket] as usize] = Member { slot, position, square, chasing };
        }
    }

    fn square(&self, position: Vec3) -> [i32; 2] {
        [position.x, position.z].map(|metres| libm::floor(f64::from(metres) / self.side) as i32)
    }

    fn bucket(&self, [x, z]: [i32; 2]) -> usize {
        let hash = (z as u32).wrapping_mul(0x9e37_79b1).wrapping_add(x as u32);
        hash as usize & (self.starts.len() - 2)
    }

    /// Those of a square, or a sample of them round the actor in `slot`.
    fn sample(&self, square: [i32; 2], slot: u32) -> impl Iterator<Item = &Member> {
        let bucket = self.bucket(square);
        let mut all = &self.members[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
        if all.len() > SAMPLE {
            let middle = all.partition_point(|member| member.slot < slot);
            all = &all[middle.saturating_sub(SAMPLE / 2).min(all.len() - SAMPLE)..][..SAMPLE];
        }
        all.iter().filter(move |member| member.square == square && member.slot != slot)
    }

    /// What the mover's neighbours ask of it in the next `seconds`.
    pub(super) fn push(&self, mover: &Mover, seconds: f64) -> Option<Push> {
        let Separation { distance, neighbours } = mover.body.separation?;
        let (apart, slot) = (f64::from(distance), mover.id.slot() as u32);
        let mut nearest = [(0.0, 0, None); Separation::MAX_NEIGHBOURS + 1];
        let mut count = 0;
        let [x, z] = self.square(mover.position);
        for square in (0..9).map(|at| [x.wrapping_add(at % 3 - 1), z.wrapping_add(at / 3 - 1)]) {
            for other in self.sample(square, slot) {
                let gap = mover.position.floor_distance(other.position);
                if gap < apart - SETTLED && mover.position.is_level_with(other.position) {
                    let place =
                        nearest[..count].partition_point(|n| (n.0, n.1) < (gap, other.slot));
                    nearest.copy_within(place..count, place + 1);
                    nearest[place] = (gap, other.slot, Some(other));
                    count = neighbours.min(count + 1);
                }
            }
        }
        let stride = f64::from(mover.body.speed) * seconds;
        let ahead = mover.heading.filter(|_| mover.is_chasing());
        let (mut push, mut yielded) = ([0.0; 2], 0.0_f64);
        for (gap, other) in nearest[..count].iter().filter_map(|near| Some((near.0, near.2?))) {
            let away = other.position.heading_to(mover.position).map(Vec3::to_f64);
            let [east, _, south] = away.unwrap_or_else(|| parting(slot, other.slot));
            // One that comes the other way is passed, not waited for.
            if let (Some(ahead), Some(theirs)) = (ahead, other.chasing)
                && ahead.x * theirs.x + ahead.z * theirs.z >= 0.0
            {
                let in_line = -2.0 * (east * f64::from(ahead.x) + south * f64::from(ahead.z));
                // Two who close on one corner are each ahead of the other, and one must go first.
                let is_mutual = east * f64::from(theirs.x) + south * f64::from(theirs.z) > 0.0;
                if !(is_mutual && slot < other.slot && mover.is_impatient()) {
                    yielded =
                        yielded.max(in_line.min(1.0) * ((apart - gap) / (GIVE * apart)).min(1.0));
                }
            }
            // The neighbour may move too, so each takes at most half of the overlap.
            let metres = (stride * (2.0 - 2.0 * gap / apart).min(1.0)).min((apart - gap) / 2.0);
            push = [push[0] + east * metres, push[1] + south * metres];
        }
        let most = stride.min((apart - nearest[0].0) / 2.0);
        (count > 0).then(|| Push { offset: limited(push, most), yielded })
    }
}

/// The way that an actor leaves another on the very same spot. The other takes the opposite.
fn parting(slot: u32, other: u32) -> [f64; 3] {
    let pair = [slot.min(other).to_le_bytes(), slot.max(other).to_le_bytes()];
    let degrees = xxhash_rust::xxh3::xxh3_64(pair.as_flattened()) % 360;
    let (sin, cos) = maths::sin_cos_degrees(degrees as f64);
    if slot < other { [cos, 0.0, sin] } else { [-cos, 0.0, -sin] }
}

/// A stride with a push worked in, no longer than the stride's speed allows.
pub(super) fn blend(stride: &Stride, push: Push, apart: f64, seconds: f64) -> [f64; 3] {
    let [x, y, z] = stride.offset;
    let length = (x * x + z * z).sqrt();
    if length == 0.0 {
        return stride.offset;
    }
    // The push fades toward the journey's end, or a neighbour could keep it off its goal.
    let fade = stride.left.map_or(1.0, |left| ((left - length) / apart).clamp(0.0, 1.0));
    let (yielded, whole) = (push.yielded, push.offset);
    let push = limited(whole, length).map(|part| part * fade);
    // Half of what opposes the stride becomes a step aside, so that two who meet head on pass.
    let (ahead, right) = ([x / length, z / length], [-z / length, x / length]);
    let part_along = |way: [f64; 2]| push[0] * way[0] + push[1] * way[1];
    let opposed = (-part_along(ahead)).max(0.0) / 2.0;
    let aside = if part_along(right) < 0.0 { -opposed } else { opposed };
    let sum = [0, 1].map(|at| [x, z][at] + push[at] + ahead[at] * opposed + right[at] * aside);
    // As far as it yields, it moves as one at rest would.
    let sum = [0, 1].map(|at| sum[at] + (whole[at] - sum[at]) * yielded);
    let [x, z] = limited(sum, stride.speed * seconds);
    [x, y, z]
}

/// A pushed mover's offset, less what would take it nearer to the floor's edge than its radius
/// or its own stride does. No route starts off the floor.
pub(super) fn confined(offset: [f64; 3], own: [f64; 3], mover: &Mover, floor: Bounds) -> [f64; 3] {
    let [at, min, max] = [mover.position, floor.min, floor.max].map(Vec3::to_f64);
    let radius = f64::from(mover.body.radius);
    let within = |axis: usize| {
        let least = (min[axis] + radius - at[axis]).min(own[axis]).min(0.0);
        let most = (max[axis] - radius - at[axis]).max(own[axis]).max(0.0);
        offset[axis].clamp(least, most)
    };
    [within(0), offset[1], within(2)]
}

fn limited([x, z]: [f64; 2], most: f64) -> [f64; 2] {
    let length = (x * x + z * z).sqrt();
    if length > most { [x * (most / length), z * (most / length)] } else { [x, z] }
}
