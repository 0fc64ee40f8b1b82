use super::*;

fn points_for(generate: &str, mind: &Knows) -> Vec<[f32; 2]> {
    floor_points(explain(&query(generate, ANY), mind).points())
}

fn points(generate: &str) -> Vec<[f32; 2]> {
    points_for(generate, &Knows::default())
}

#[test]
fn a_grid_runs_row_by_row_from_the_north_west() {
    let expected = [[9.0, 19.0], [11.0, 19.0], [9.0, 21.0], [11.0, 21.0]];
    assert_eq!(points("grid: {around: [10, 20], extent: 1, spacing: 2}"), expected);
    assert_eq!(points("grid: {extent: 0}"), [[0.0, 0.0]]);
}

#[test]
fn a_decimal_spacing_reaches_the_far_edge() {
    let grid = points("grid: {extent: 0.3, spacing: 0.1}");
    assert_eq!((grid.len(), grid[48]), (49, [0.3, 0.3]));
}

#[test]
fn rings_run_from_the_east_toward_the_south_and_outward() {
    let ring = [[2.0, 0.0], [0.0, 2.0], [-2.0, 0.0], [0.0, -2.0]];
    assert_eq!(points("ring: {radius: 2, count: 4}"), ring);
    let donut = [[1.0, 0.0], [-1.0, 0.0], [2.0, 0.0], [-2.0, 0.0], [3.0, 0.0], [-3.0, 0.0]];
    assert_eq!(points("donut: {inner: 1, outer: 3, rings: 3, count: 2}"), donut);
}

#[test]
fn a_cone_opens_toward_its_anchor_or_else_the_facing() {
    let cone = "cone: {toward: target, fan: 180, range: 2, spacing: 4}";
    assert!(points(cone).is_empty(), "there is no target");
    assert_eq!(points_for(cone, &Knows::of(0.0, 5.0)), [[2.0, 0.0], [0.0, 2.0], [-2.0, 0.0]]);
    assert_eq!(points("cone: {fan: 0, range: 2}"), [[1.0, 0.0], [2.0, 0.0]]);
    assert_eq!(points("cone: {fan: 360, range: 1, spacing: 2}").len(), 4);
}

#[test]
fn a_missing_centre_gives_nothing_and_a_missing_point_is_left_out() {
    let generate = "ring: {around: target, radius: 1, count: 1}, points: [target, flag, [3, 4]]";
    assert_eq!(points(generate), [[7.0, 7.0], [3.0, 4.0]]);
    assert_eq!(points_for(generate, &Knows::of(5.0, 5.0))[..2], [[6.0, 5.0], [5.0, 5.0]]);
}

#[test]
fn known_actors_come_in_order_of_id() {
    let known = [3, 1, 2].map(|slot| (ActorId::new(slot, 0), Vec3::xz(slot as f32, 0.0)));
    let mind = Knows { known: known.into(), ..Knows::default() };
    assert_eq!(points_for("known", &mind), [[1.0, 0.0], [2.0, 0.0], [3.0, 0.0]]);
}

#[test]
fn posts_close_in_on_both_edges_of_a_wall() {
    // The rays at -45°, 0° and 45° miss, hit and miss. The corners are 14.04° out, so one
    // halving (22.5°) misses, and the next (11.25°) hits at 4 tan 11.25°.
    for (depth, z) in [(1, 0.0), (2, 0.7956), (20, 1.0)] {
        let posts = points(&format!("posts: {{fan: 90, range: 10, steps: 2, depth: {depth}}}"));
        assert_eq!(posts.len(), 2);
        for ([x, found], expected) in posts.into_iter().zip([-z, z]) {
            assert!((x - 4.0).abs() < 1e-4 && (found - expected).abs() < 1e-4, "{x}, {found}");
        }
    }
    assert!(points("posts: {range: 3}, posts: {range: 10, eye: 3}").is_empty());
}

#[test]
fn a_coarser_grid_keeps_its_corners_and_leaves_room_for_the_rest() {
    let alone = points("grid: {extent: 30, spacing: 1e-30}");
    assert_eq!(alone.len(), 64 * 64);
    let corners = [[-30.0, -30.0], [30.0, -30.0], [-30.0, 30.0], [30.0, 30.0]];
    assert_eq!([alone[0], alone[63], alone[4032], alone[4095]], corners);
    let shared = points("grid: {extent: 30, spacing: 0.01}, here");
    assert_eq!((shared.len(), shared[63 * 63 - 1]), (63 * 63 + 1, [30.0, 30.0]));
    assert_eq!(points("ring: {radius: 1, count: 4095}, here").len(), Query::MAX_POINTS);
}

#[test]
fn every_generator_that_is_made_coarser_still_covers_its_area() {
    for generate in [
        "ring: {radius: 50, count: 4000000000}",
        "donut: {inner: 1, outer: 50, rings: 4000000000, count: 4000000000}",
        "donut: {inner: 1, outer: 50, rings: 2, count: 4000000000}",
        "donut: {inner: 1, outer: 50, rings: 4000000000, count: 4}",
        "cone: {fan: 360, range: 50, spacing: 1e-30}",
    ] {
        let points = points(generate);
        assert!((3500..=Query::MAX_POINTS).contains(&points.len()), "{generate}: {}", points.len());
        for edge in [Vec3::EAST, Vec3::SOUTH, Vec3::WEST, Vec3::NORTH] {
            let is_near = |&point: &[f32; 2]| Vec3::from(point).distance(edge * 50.0) < 2.0;
            assert!(points.iter().any(is_near), "{generate}: {edge:?}");
        }
    }
}

struct Row;

impl Generate for Row {
    fn parameters(&self) -> &[(&'static str, f64)] {
        &[("length", 2.0)]
    }

    fn count(&self, question: &Question<'_>) -> usize {
        question.arguments[0] as usize
    }

    fn point(&self, question: &Question<'_>, index: usize) -> Option<Vec3> {
        Some(question.anchor.point + Vec3::EAST * index as f32)
    }
}

#[test]
fn the_games_generator_gets_its_arguments_and_is_sampled_from_end_to_end() {
    let parts = Parts::default().with_generator("row", Row);
    let points = |generate| {
        floor_points(explain(&query_with(&parts, generate, ANY), &Knows::default()).points())
    };
    assert_eq!(points("row: {around: flag}"), [[7.0, 7.0], [8.0, 7.0]]);
    let long = points("row: {length: 8191}");
    assert_eq!((long.len(), long[1], long[4095]), (Query::MAX_POINTS, [2.0, 0.0], [8190.0, 0.0]));
}
