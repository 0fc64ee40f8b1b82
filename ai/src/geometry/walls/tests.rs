use super::*;
use crate::Vec3;

fn rect(a: [f32; 2], b: [f32; 2]) -> Wall {
    Wall::new(Shape::rect(a, b).unwrap())
}

/// Where the line is stopped, after checking that both ends agree on whether it is.
fn stop(walls: &Walls, from: [f32; 3], to: [f32; 3]) -> Option<[f32; 3]> {
    let hit = walls.first_hit(from.into(), to.into(), Channel::Sight, &[]);
    assert_eq!(hit.is_some(), walls.any_hit(to.into(), from.into(), Channel::Sight, &[]));
    hit.map(|hit| hit.at.into())
}

fn two_tiles_that_meet_at_a_corner() -> Walls {
    let tiles = Tiles::new([0.0, 0.0], 1.0, [2, 2], |column, row| column != row).unwrap();
    Walls::with_tiles([], tiles).unwrap()
}

#[test]
fn nothing_slips_between_tiles_that_meet_at_a_corner() {
    let walls = two_tiles_that_meet_at_a_corner();
    assert_eq!(stop(&walls, [0.5, 1.0, 0.5], [1.5, 1.0, 1.5]), Some([1.0; 3]));
    assert_eq!(stop(&walls, [0.5, 1.0, 0.5], [-9.0, 1.0, -9.0]), None);
}

#[test]
fn a_low_wall_blocks_up_to_its_top() {
    let walls = Walls::new([rect([4.0, -1.0], [6.0, 1.0]).with_height(1.0)]).unwrap();
    for way in [1.0, -1.0] {
        let (near, far) = (5.0 - 5.0 * way, 5.0 + 7.0 * way);
        let edge = [5.0 + way, 1.0, 0.0];
        assert_eq!(stop(&walls, [near, 2.0, 0.0], [far, 0.0, 0.0]), Some(edge));
        assert_eq!(stop(&walls, [near, 2.0, 0.0], [far, 1e-30, 0.0]), None);
        assert!(stop(&walls, [near, 2.0, 1.0], [far, -0.1, 1.0]).is_some());
    }
    assert_eq!(stop(&walls, [5.0, 3.0, 0.0], [5.0, 0.0, 0.0]), Some([5.0, 1.0, 0.0]));
}

#[test]
fn a_wall_as_thin_as_a_line_blocks_even_end_on() {
    let walls = Walls::new([rect([2.0, 0.0], [4.0, 0.0]).with_height(1.0)]).unwrap();
    assert_eq!(stop(&walls, [0.0; 3], [8.0, 4.0, 0.0]), Some([2.0, 1.0, 0.0]));
    assert_eq!(stop(&walls, [0.0; 3], [8.0, 4.1, 0.0]), None);
}

#[test]
fn glass_tags_and_unmapped_walls_block_only_what_they_should() {
    let mut hedge = rect([3.0, -1.0], [4.0, 1.0]).with_tag("foliage");
    hedge.unmapped = true;
    let glass = rect([1.0, -1.0], [2.0, 1.0]).with_blocks([Channel::Movement]);
    let walls = Walls::new([glass, hedge]).unwrap();
    let (from, to) = (Vec3::xz(2.5, 0.0), Vec3::xz(9.0, 0.0));
    assert_eq!(stop(&walls, [0.0; 3], to.into()), Some([3.0, 0.0, 0.0]));
    assert!(!walls.any_hit(Vec3::ZERO, to, Channel::Sight, &["foliage".into()]));
    assert!(!walls.can_sweep(from, to, 0.5) && walls.mapped().can_sweep(from, to, 0.5));
    assert!(!walls.mapped().can_sweep(from, to, 0.51));
}

#[test]
fn clearance_reaches_any_distance() {
    let walls = two_tiles_that_meet_at_a_corner();
    assert_eq!(walls.clearance(Vec3::xz(0.25, 0.5)), Some(0.5));
    assert_eq!(walls.clearance(Vec3::xz(302.0, -400.0)), Some(500.0));
    assert_eq!(Walls::default().clearance(Vec3::ZERO), None);
}

/// Ends on a lattice make many lines graze a corner, and the scales reach overflow and underflow.
#[test]
fn lines_that_are_settled_together_get_the_exact_answer() {
    let mut random = crate::base::Random::new(1, "");
    for scale in [1e-30, 0.1, 1.0, 1e30, 8e36] {
        let mut step = |most: f64| (random.fraction() * most) as u8 as f32;
        let at = |x: f32, z: f32| Vec3::xz((x - 20.0) * scale, (z - 20.0) * scale);
        let walls = (0..30).map(|number| {
            let (x, z) = (step(38.0), step(38.0));
            let wall = rect(at(x, z).into(), at(x + 2.0, z + 1.0).into());
            match number % 6 {
                0 => wall.with_blocks([Channel::Sound]),
                1 => wall.with_height(1.0),
                _ => wall,
            }
        });
        let walls = Walls::new(walls.collect::<Vec<_>>()).unwrap();
        let mut lines = Vec::from_iter((0..4000).map(|_| {
            let (x, z) = (step(32.0), step(32.0));
            let [from, to] = [(); 2].map(|()| at(x + step(8.0), z + step(8.0)).with_y(1.5));
            crate::geometry::Sightline { from, to, is_blocked: None }
        }));
        walls.settle(&mut lines);
        for line in &lines {
            let exact = walls.any_hit(line.from, line.to, Channel::Sight, &[]);
            assert_ne!(line.is_blocked, Some(!exact), "{line:?}");
        }
        let count = |answer| lines.iter().filter(|it| it.is_blocked == Some(answer)).count();
        assert!(scale != 1.0 || (count(true) > 100 && count(false) > 1000));
    }
}
