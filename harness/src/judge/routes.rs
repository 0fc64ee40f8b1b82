//! Compares planned routes with an expected one.

use stakeout_ai::geometry::Shape;
use stakeout_ai::{Tick, Vec3};

use super::Scene;
use crate::scenario::expect::Condition;

/// A centimetre, and the rounding of a point that is typed exactly that far off.
const TOLERANCE: f64 = 0.01 + 1e-5;

/// The search for one actor's expected route among those planned for it.
#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    pub(super) found: bool,
    pub(super) plans: usize,
    pub(super) closest: Option<Attempt>,
}

/// A route that was not the one expected.
#[derive(Clone, Debug)]
pub(super) struct Attempt {
    pub(super) tick: Tick,
    pub(super) corners: Vec<Vec3>,
    pub(super) wanted: Vec<Vec3>,
    /// How many of its corners, from the start, are right.
    pub(super) right: usize,
}

impl Search {
    pub(super) fn observe(&mut self, actor: &Condition, points: &[Condition], scene: Scene<'_>) {
        let Some(route) = scene.actor(actor.root()).and_then(|actor| scene.planned(actor)) else {
            return;
        };
        let wanted: Option<Vec<_>> = points.iter().map(|it| it.root().point(&scene)).collect();
        let (wanted, corners) = (corners(&wanted.unwrap_or_default()), corners(route));
        let is_right = |(a, b): &(&Vec3, &Vec3)| a.floor_distance(**b) <= TOLERANCE;
        let right = wanted.iter().zip(&corners).take_while(is_right).count();
        self.plans += 1;
        self.found |= right == wanted.len() && right == corners.len();
        if self.closest.as_ref().is_none_or(|closest| right > closest.right) {
            self.closest = Some(Attempt { tick: scene.tick(), corners, wanted, right });
        }
    }
}

/// The points that are left when repeats, and those on a straight line, are taken out.
fn corners(points: &[Vec3]) -> Vec<Vec3> {
    let Some(&start) = points.first() else { return Vec::new() };
    let (mut corners, mut from) = (vec![start], 0);
    for to in 2..points.len() {
        let strays = |&point: &Vec3| off_line(point, points[from], points[to]) > TOLERANCE;
        if points[from + 1..to].iter().any(strays) {
            from = to - 1;
            corners.push(points[from]);
        }
    }
    let end = points[points.len() - 1];
    corners.extend(Some(end).filter(|end| end.floor_distance(points[from]) > TOLERANCE));
    corners
}

fn off_line(point: Vec3, from: Vec3, to: Vec3) -> f64 {
    Shape::rect(point, point).map_or(f64::INFINITY, |dot| dot.segment_distance(from, to))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(points: &[[f32; 2]], expected: &[[f32; 2]]) {
        let of = |points: &[[f32; 2]]| points.iter().copied().map(Vec3::from).collect::<Vec<_>>();
        assert_eq!(corners(&of(points)), of(expected));
    }

    #[test]
    fn repeats_and_points_on_a_line_are_no_corners() {
        check(
            &[[0., 0.], [0., 0.], [1., 0.005], [2., 0.], [2., 0.], [2., 3.]],
            &[[0., 0.], [2., 0.], [2., 3.]],
        );
        check(&[[1., 1.], [1., 1.]], &[[1., 1.]]);
    }

    #[test]
    fn turning_back_along_the_same_line_is_a_corner() {
        check(&[[0., 0.], [4., 0.], [2., 0.]], &[[0., 0.], [4., 0.], [2., 0.]]);
    }
}
