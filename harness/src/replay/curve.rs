//! A path through time, kept as the few keys that straight lines between them need.

use serde::{Serialize, Serializer};
use stakeout_ai::Tick;

type Point = [f64; 3];

/// Takes a point in each tick. Between two keys, each coordinate is within `tolerance` of the line.
pub(super) struct Curve {
    tolerance: Point,
    keys: Vec<(Tick, Point)>,
    /// The latest point, if it is no key yet.
    tip: Option<(Tick, Point)>,
    /// For each coordinate, the slopes from the last key that pass near every point since.
    slopes: [(f64, f64); 3],
}

const ANY_SLOPE: [(f64, f64); 3] = [(f64::NEG_INFINITY, f64::INFINITY); 3];

impl Curve {
    pub(super) fn new(tolerance: Point) -> Self {
        Self { tolerance, keys: Vec::new(), tip: None, slopes: ANY_SLOPE }
    }

    pub(super) fn last(&self) -> Option<Point> {
        self.tip.or(self.keys.last().copied()).map(|(_, point)| point)
    }

    /// Says whether that made a key.
    pub(super) fn push(&mut self, tick: Tick, point: Point) -> bool {
        let Some(&(start, from)) = self.keys.last() else {
            self.keys.push((tick, point));
            return true;
        };
        let slope =
            |axis: usize, off: f64| (point[axis] + off - from[axis]) / (tick - start) as f64;
        let fits = (0..3)
            .all(|axis| (self.slopes[axis].0..=self.slopes[axis].1).contains(&slope(axis, 0.0)));
        if !fits && let Some(tip) = self.tip.take() {
            self.keys.push(tip);
            self.slopes = ANY_SLOPE;
            self.push(tick, point);
            return true;
        }
        for (axis, (least, most)) in self.slopes.iter_mut().enumerate() {
            *least = least.max(slope(axis, -self.tolerance[axis]));
            *most = most.min(slope(axis, self.tolerance[axis]));
        }
        self.tip = Some((tick, point));
        false
    }

    /// Each key as a tick and three whole coordinates, the latest point included.
    pub(super) fn keys(&self) -> impl Iterator<Item = [i64; 4]> {
        self.keys.iter().chain(&self.tip).map(|&(tick, point)| {
            let [x, y, z] = point.map(|value| value.round() as i64);
            [tick as i64, x, y, z]
        })
    }
}

/// Each key is written as its difference from the one before, which is shorter.
impl Serialize for Curve {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let steps = self.keys().scan([0; 4], |last, key| {
            let last = std::mem::replace(last, key);
            Some([0, 1, 2, 3].map(|axis| key[axis] - last[axis]))
        });
        serializer.collect_seq(steps.flatten())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(points: impl Fn(f64) -> Point) -> Vec<[i64; 4]> {
        let mut curve = Curve::new([1.0; 3]);
        (0..=100).for_each(|tick| _ = curve.push(tick, points(tick as f64)));
        curve.keys().collect()
    }

    #[test]
    fn a_walk_a_stop_and_a_teleport_keep_only_their_ends() {
        let x = |t: f64| if t < 70.0 { 5.0 * t.min(40.0) } else { -900.0 };
        let ticks_and_x: Vec<_> =
            keys(|t| [x(t), 0.0, 0.0]).iter().map(|key| (key[0], key[1])).collect();
        assert_eq!(ticks_and_x, [(0, 0), (40, 200), (69, 200), (70, -900), (100, -900)]);
    }

    #[test]
    fn a_bend_is_followed_within_the_tolerance() {
        let keys = keys(|t| [0.0, t * t / 4.0, 0.0]);
        assert!(keys.len() < 40);
        for pair in keys.windows(2) {
            let [[start, _, from, _], [end, _, to, _]] =
                [pair[0], pair[1]].map(|key| key.map(|n| n as f64));
            for t in (start as u32..end as u32).map(f64::from) {
                // Half a unit more is lost in rounding the keys.
                assert!(
                    (from + (to - from) * (t - start) / (end - start) - t * t / 4.0).abs() <= 1.5
                );
            }
        }
    }
}
