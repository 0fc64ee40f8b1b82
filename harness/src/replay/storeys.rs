//! Parts a level into storeys, to be shown one at a time.

use std::collections::BTreeMap;

use stakeout_ai::Vec3;
use stakeout_ai::geometry::STOREY;

use super::film::{Storey, centimetres, spot};
use crate::scenario::{Scenario, Search};

/// The most triangles or lines of one kind that are drawn on a storey.
const MOST: usize = 40_000;
/// Metres above a storey's floor at which a mesh is cut through, to show its walls.
const CUT: f32 = 1.0;

/// Twice its area as seen from above, if it is level enough to be a floor.
fn level_area(&[a, b, c]: &[Vec3; 3]) -> Option<f32> {
    let (u, v) = (b - a, c - a);
    let normal = Vec3::new(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x);
    (f64::from(normal.y.abs()) > normal.length() / 2.0).then_some(normal.y.abs())
}

fn heights(triangle: &[Vec3; 3]) -> [f32; 2] {
    [f32::min, f32::max].map(|pick| pick(pick(triangle[0].y, triangle[1].y), triangle[2].y))
}

/// The heights that have the most level ground, no two on one storey, lowest first.
fn floors(ground: &[[Vec3; 3]]) -> Vec<f32> {
    let mut areas = BTreeMap::<i32, f32>::new();
    for triangle in ground {
        let [low, high] = heights(triangle);
        // A ramp is no storey, unless there is nothing else.
        let weight = if high - low < 0.5 { 1.0 } else { 1e-3 };
        *areas.entry((low.midpoint(high) * 10.0).round() as i32).or_default() +=
            weight * level_area(triangle).unwrap_or(0.0);
    }
    let mut areas = Vec::from_iter(areas);
    areas.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut floors = Vec::<f32>::new();
    for &(tenths, _) in areas.iter().take_while(|it| it.1 >= areas[0].1 / 500.0) {
        let y = tenths as f32 / 10.0;
        floors.extend(floors.iter().all(|it| (it - y).abs() >= STOREY).then_some(y));
    }
    floors.sort_by(f32::total_cmp);
    floors
}

/// There are none if routes are not planned on a mesh.
pub(super) fn storeys(scenario: &Scenario) -> Vec<Storey> {
    let world = &scenario.world;
    let fixed = world.walls.list().iter().filter(|wall| wall.shapes.is_empty());
    let faces: Vec<_> =
        fixed.flat_map(|wall| &wall.faces).flat_map(|it| it.triangles()).copied().collect();
    let is_baked = world.navigation.kind == Search::Mesh && scenario.needs_routes;
    let navigator = is_baked.then(|| world.mesh_navigator(world.level()).ok()).flatten();
    let mesh: Vec<_> = navigator.iter().flat_map(|it| it.mesh().triangles()).collect();
    let floors = floors(if mesh.is_empty() { &faces } else { &mesh });
    let storey = |(index, &y): (usize, &f32)| {
        let between = |other: Option<&f32>, none| other.map_or(none, |it| it.midpoint(y));
        let (bottom, top) = (
            between(floors.get(index.wrapping_sub(1)), f32::MIN),
            between(floors.get(index + 1), f32::MAX),
        );
        let on_it = |all: &[[Vec3; 3]]| {
            let is_on_it = |it: &&[Vec3; 3]| {
                heights(it)[0] < top && heights(it)[1] >= bottom && level_area(it).is_some()
            };
            all.iter().filter(is_on_it).take(MOST).map(|it| it.map(spot)).collect()
        };
        let upright = faces.iter().filter(|it| level_area(it).is_none());
        let cuts = upright.filter_map(|&[a, b, c]| {
            let crossed = [(a, b), (b, c), (c, a)]
                .into_iter()
                .filter(|(from, to)| (from.y < y + CUT) != (to.y < y + CUT));
            let mut ends = crossed.map(|(from, to)| {
                spot(from + (to - from) * ((y + CUT - from.y) / (to.y - from.y)))
            });
            Some([ends.next()?, ends.next()?])
        });
        Storey {
            y: centimetres(y),
            ground: on_it(&faces),
            mesh: on_it(&mesh),
            cuts: cuts.take(MOST).collect(),
        }
    };
    floors.iter().enumerate().map(storey).collect()
}
