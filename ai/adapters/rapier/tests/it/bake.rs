use std::f32::consts::{FRAC_PI_4, SQRT_2};

use rapier3d::prelude::*;
use stakeout_ai::geometry::{Bounds, Channel, Ray, Rays};
use stakeout_ai::navigation::{GridNavigator, GridSettings, Level, Navigator};
use stakeout_ai::{ActorId, Vec3};
use stakeout_rapier::{Scene, wall_of};

fn bake(scene: &Scene, world: &PhysicsWorld) -> Level {
    let floor = Bounds::new([-10.0, -10.0], [10.0, 10.0]);
    scene.bake(&world.bodies, &world.colliders, floor, 0.3..2.0).unwrap()
}

/// The metres from a point to the wall that one collider makes, if it makes one.
fn clearance(collider: ColliderBuilder, point: [f32; 2]) -> Option<f64> {
    let mut world = PhysicsWorld::new();
    world.insert_collider(collider, None);
    bake(&Scene::default(), &world).walls.clearance(point.into())
}

#[track_caller]
fn check(collider: ColliderBuilder, point: [f32; 2], metres: f32) {
    let found = clearance(collider, point).expect("it is a wall");
    assert!((found - f64::from(metres)).abs() < 0.011, "{found} is not {metres}");
}

fn raised(collider: ColliderBuilder, y: f32) -> ColliderBuilder {
    collider.translation(Vector::new(0.0, y, 0.0))
}

#[test]
fn each_kind_of_solid_has_its_outline() {
    let cube = || raised(ColliderBuilder::cuboid(1.0, 1.0, 1.0), 1.0);
    check(cube(), [3.0, 0.0], 2.0);
    check(cube().rotation(Vector::Y * FRAC_PI_4), [3.0, 0.0], 3.0 - SQRT_2);
    check(raised(ColliderBuilder::ball(1.0), 1.0), [3.0, 4.0], 4.0);
    check(raised(ColliderBuilder::cylinder(5.0, 1.0), 1.0), [3.0, 4.0], 4.0);
    check(raised(ColliderBuilder::capsule_x(2.0, 0.5), 1.0), [4.0, 0.0], 1.5);
    check(ColliderBuilder::voxels(Vector::ONE, &[IVector::new(2, 0, 0)]), [0.0, 0.5], 2.0);
    let cliff = ColliderBuilder::new(SharedShape::halfspace(Vector::NEG_X));
    check(cliff.translation(Vector::X * 4.0), [1.0, 0.0], 3.0);
}

#[test]
fn only_the_part_between_the_heights_counts() {
    // It narrows from a radius of 2 m on the ground to a point 4 m up: 1.85 m at 0.3 m.
    check(raised(ColliderBuilder::cone(2.0, 2.0), 2.0), [3.0, 0.0], 1.15);
    let slab = || ColliderBuilder::cuboid(5.0, 0.1, 5.0);
    let ground = ColliderBuilder::new(SharedShape::halfspace(Vector::Y));
    for open in [raised(slab(), 0.1), raised(slab(), 2.5), ground] {
        assert_eq!(clearance(open, [0.0, 0.0]), None);
    }
}

#[test]
fn an_archway_can_be_walked_through() {
    let part = |x, y, [wide, tall]: [f32; 2]| {
        (Pose::from_translation(Vector::new(x, y, 0.0)), SharedShape::cuboid(wide, tall, 0.5))
    };
    let parts =
        vec![part(-2.0, 1.5, [0.5, 1.5]), part(2.0, 1.5, [0.5, 1.5]), part(0.0, 3.0, [2.5, 0.5])];
    check(ColliderBuilder::compound(parts), [0.0, 0.0], 1.5);
}

#[test]
fn a_meshs_upright_faces_are_walls_and_its_ground_is_not() {
    let corners = [[-5, 0, -5], [5, 0, -5], [5, 0, 5], [-5, 0, 5], [5, 3, 5], [5, 3, -5]];
    let corners = corners.map(|corner| IVector::from_array(corner).as_vec3()).to_vec();
    let room = ColliderBuilder::trimesh(corners, vec![[0, 1, 2], [0, 2, 3], [1, 2, 4], [1, 4, 5]]);
    check(room.unwrap(), [1.0, 0.0], 4.0);
}

#[test]
fn sensors_actors_and_bodies_that_move_are_left_out() {
    let (mut world, mut scene) = (PhysicsWorld::new(), Scene::default());
    let cube = || raised(ColliderBuilder::cuboid(1.0, 1.0, 1.0), 1.0);
    world.insert_collider(cube().sensor(true), None);
    world.insert(RigidBodyBuilder::dynamic(), cube());
    world.insert(RigidBodyBuilder::kinematic_position_based(), cube());
    scene.attach(ActorId::new(0, 0), world.insert(RigidBodyBuilder::fixed(), cube()).0);
    let (moved, _) = world.insert(RigidBodyBuilder::fixed(), cube());
    world.bodies[moved].set_translation(Vector::X * 6.0, true);
    assert_eq!(bake(&scene, &world).walls.clearance(Vec3::ZERO), Some(5.0));
}

#[test]
fn a_route_takes_the_door_only_while_it_is_open() {
    let mut world = PhysicsWorld::new();
    let length =
        |half, z| ColliderBuilder::cuboid(0.5, 1.5, half).translation(Vector::new(0.5, 1.5, z));
    let [_, door, _] = [length(4.0, -6.0), length(2.0, 0.0).enabled(false), length(4.0, 6.0)]
        .map(|collider| world.insert_collider(collider, None));
    let mut grid =
        GridNavigator::new(bake(&Scene::default(), &world), GridSettings::default()).unwrap();
    let (west, east) = (Vec3::xz(-3.5, 0.5), Vec3::xz(4.5, 0.5));
    assert_eq!(grid.path_cost(west, east), Some(8.0));
    grid.set_wall_open(wall_of(door), false).unwrap();
    assert_eq!(grid.path_cost(west, east), None);
}

#[test]
fn baked_walls_answer_level_rays_as_rapier_does() {
    let scene = Scene::default().with_blockers(Channel::Sight, !Group::GROUP_2);
    let mut world = PhysicsWorld::new();
    for step in 0..12_u8 {
        let at = Vec3::xz(3.0 + f32::from(step % 4), 0.0).turned(31.0 * f64::from(step));
        let (height, group) = (
            0.5 + 0.3 * f32::from(step),
            [Group::GROUP_1, Group::GROUP_2][usize::from(step % 5 == 0)],
        );
        let block = ColliderBuilder::cuboid(0.9, height / 2.0, 0.3)
            .translation(Vector::new(at.x, height / 2.0, at.z))
            .rotation(Vector::Y * f32::from(step))
            .collision_groups(InteractionGroups::all().with_memberships(group));
        world.insert_collider(block, None);
    }
    world.step();
    let (mut walls, mut rapier) = (bake(&scene, &world).walls, scene.rays(world.query_pipeline()));
    let hits = (0..360).filter(|&degrees| {
        let end = Vec3::new(9.0, 1.5, 0.0).turned(degrees.into());
        let ray = Ray::new(Vec3::new(0.0, 1.5, 0.0), end, Channel::Sight);
        let (baked, real) = (walls.cast(&ray), rapier.cast(&ray));
        assert_eq!(baked.map(|hit| hit.wall), real.map(|hit| hit.wall), "at {degrees}°");
        baked.zip(real).inspect(|(a, b)| assert!(a.at.distance(b.at) < 1e-3)).is_some()
    });
    assert!((30..330).contains(&hits.count()));
}

#[test]
fn heights_that_hold_nothing_are_refused() {
    let world = PhysicsWorld::new();
    for heights in [2.0..0.3, 0.0..f32::NAN, 0.0..f32::INFINITY] {
        let floor = Bounds::new([0.0, 0.0], [1.0, 1.0]);
        assert!(Scene::default().bake(&world.bodies, &world.colliders, floor, heights).is_err());
    }
}

/// Boxes 1 m deep across z = 0, each as its west, east, bottom and top: as one compound, and as one
/// mesh.
fn of_boxes(boxes: &[[f32; 4]]) -> [ColliderBuilder; 2] {
    let (mut parts, mut corners, mut faces) = (Vec::new(), Vec::new(), Vec::new());
    for &[west, east, bottom, top] in boxes {
        let solid = Aabb::new(Vector::new(west, bottom, -0.5), Vector::new(east, top, 0.5));
        let (half, (points, triangles)) = (solid.half_extents(), solid.to_trimesh());
        let place = Pose::from_translation(solid.center());
        parts.push((place, SharedShape::cuboid(half.x, half.y, half.z)));
        faces.extend(triangles.iter().map(|face| face.map(|it| it + corners.len() as u32)));
        corners.extend(points);
    }
    [ColliderBuilder::compound(parts), ColliderBuilder::trimesh(corners, faces).unwrap()]
}

#[test]
fn each_part_of_a_mesh_or_a_compound_has_its_own_height() {
    let boxes = [
        // A counter under a canopy, and a pillar.
        [-9.0, -8.0, 0.0, 1.0],
        [-9.0, -8.0, 5.0, 6.0],
        [-7.0, -6.0, 0.0, 8.0],
        // A wall in three courses, and a canopy over that too.
        [-4.0, -3.0, 0.0, 2.0],
        [-4.0, -3.0, 2.0, 3.0],
        [-4.0, -3.0, 3.0, 4.0],
        [-4.0, -3.0, 5.0, 6.0],
        // A tower on a base.
        [-1.0, 4.0, 0.0, 3.0],
        [1.0, 2.0, 3.0, 7.0],
        // A beam across three posts.
        [5.0, 5.5, 0.0, 3.0],
        [7.0, 7.5, 0.0, 3.0],
        [9.0, 9.5, 0.0, 3.0],
        [5.0, 9.5, 3.0, 4.0],
    ];
    for collider in of_boxes(&boxes) {
        let mut world = PhysicsWorld::new();
        let handle = world.insert_collider(collider, None);
        let mut walls = bake(&Scene::default(), &world).walls;
        let across = |x, y| Ray::new(Vec3::new(x, y, -3.0), Vec3::new(x, y, 3.0), Channel::Sight);
        for (x, top) in [(-8.5, 1.0), (-6.5, 8.0), (-3.5, 4.0), (0.0, 3.0), (1.5, 7.0), (7.2, 4.0)]
        {
            let hit = walls.cast(&across(x, top - 0.1));
            assert_eq!(hit.map(|hit| hit.wall), Some(wall_of(handle)), "at {x}");
            assert_eq!(walls.cast(&across(x, top + 0.1)), None, "at {x}");
        }
        assert_eq!(walls.cast(&across(6.2, 1.0)), None);
    }
}
