//! Corner search finds what a brute-force search over the same turning points does.

use arbitrary::Arbitrary;
use stakeout_ai::Vec3;
use stakeout_ai::geometry::{Shape, Wall, Walls};
use stakeout_ai::navigation::{CornerNavigator, Navigator, Request};

use crate::level::{Plan, Spot, ask, legs, solids};

/// A level and some journeys.
#[derive(Arbitrary, Debug)]
pub struct Input {
    journeys: [(Spot, Spot, bool, u8); 4],
    plan: Plan,
}

/// A convex shape with every side moved out, unless it is not convex or has a needle's corner.
fn grow(shape: &Shape, by: f32) -> Option<Shape> {
    let corners = shape.outline();
    let corner = |at: usize| corners[at % corners.len()];
    let mut turns = Vec::new();
    let mut grown = Vec::new();
    for at in 0..corners.len() {
        let here = corner(at + 1);
        let (coming, leaving) =
            (corner(at).direction_to(here)?, here.direction_to(corner(at + 2))?);
        let turn = coming.turn_to(leaving);
        let (_, cosine) = stakeout_ai::geometry::maths::sin_cos_degrees(turn / 2.0);
        let outward = coming.turned(turn / 2.0 - 90.0_f64.copysign(turn));
        grown.push(here + outward * (by / cosine as f32));
        turns.push(turn);
    }
    let convex = turns.iter().all(|turn| (1.0..160.0).contains(&(turn * turns[0].signum())));
    Shape::polygon(grown).ok().filter(|_| convex)
}

/// Panics if the property fails.
pub fn check(input: Input) {
    let level = input.plan.level();
    let shapes = solids(&level.walls);
    let [mut navigator, mut twin] = [(); 2].map(|()| CornerNavigator::new(level.clone()).unwrap());
    let gap = |from, to| shapes.iter().map(|it| it.segment_distance(from, to)).fold(9.0, f64::min);
    for (from, to, nearest, slice) in input.journeys {
        let mut request = Request::new(from.point(), to.point());
        request.nearest = nearest;
        let answer = ask(&mut navigator, &mut twin, &request, slice);
        let Ok((_, route)) = answer else {
            assert!(!(nearest && navigator.is_walkable(request.from)));
            continue;
        };
        for (from, to) in legs(&route) {
            let joins = !navigator.is_walkable(from) || !navigator.is_walkable(to);
            assert!(gap(from, to) > if joins { 0.0 } else { f64::from(level.clearance) - 1e-4 });
            assert!(!joins || from == request.from || to == request.to);
        }
        assert!(nearest || route.last() == Some(&request.to));
    }
    compare_with_brute_force(&input);
}

/// Floyd and Warshall's search over every pair, among the level's convex walls.
fn compare_with_brute_force(input: &Input) {
    let mut level = input.plan.level();
    let (floor, clearance) = (level.floor.grown(-level.clearance), level.clearance);
    let shapes = level.walls.list().iter().map(|wall| wall.shapes[0].clone());
    let shapes: Vec<Shape> = shapes.filter(|shape| grow(shape, clearance).is_some()).collect();
    level.walls = Walls::new(shapes.iter().cloned().map(Wall::new)).unwrap();
    let navigator = CornerNavigator::new(level).unwrap();

    let all_grown = |by| shapes.iter().filter_map(|shape| grow(shape, by)).collect::<Vec<_>>();
    let mut points: Vec<Vec3> =
        input.journeys.iter().flat_map(|(from, to, ..)| [from.point(), to.point()]).collect();
    points.extend(all_grown(clearance + 0.08).iter().flat_map(Shape::outline));
    // Lines that graze a grown wall may go either way, so the answer lies between two searches.
    let [least, most] = [-1e-4, 1e-4].map(|margin| {
        let (grown, floor) = (all_grown(clearance + margin), floor.grown(-margin));
        let length = |a: Vec3, b: Vec3| {
            let clear = !grown.iter().any(|shape| shape.touches_segment(a, b));
            if clear && floor.contains(a) && floor.contains(b) {
                a.distance(b)
            } else {
                f64::INFINITY
            }
        };
        let mut costs: Vec<Vec<f64>> =
            points.iter().map(|&a| points.iter().map(|&b| length(a, b)).collect()).collect();
        for via in 2 * input.journeys.len()..points.len() {
            let onward = costs[via].clone();
            for row in &mut costs {
                let there = row[via];
                row.iter_mut().zip(&onward).for_each(|(cost, on)| *cost = cost.min(there + on));
            }
        }
        costs
    });
    for from in (0..2 * input.journeys.len()).step_by(2) {
        let to = from + 1;
        if most[from][from] == 0.0 && most[to][to] == 0.0 {
            let cost = navigator.path_cost(points[from], points[to]).unwrap_or(f64::INFINITY);
            let expected = least[from][to] - 1e-3..=most[from][to] + 1e-3;
            assert!(expected.contains(&cost), "{cost} is not in {expected:?}");
        }
    }
}

#[test]
fn corner_search_agrees_with_brute_force() {
    crate::drive(80, 200, check);
}
