use rapier3d::prelude::*;
use stakeout_ai::geometry::Gate;
use stakeout_ai::navigation::{MeshNavigator, NavMesh, Navigator, Request};
use stakeout_rapier::{Scene, wall_of};

#[test]
fn colliders_make_storeys_with_a_door_between_them() {
    let mut world = PhysicsWorld::new();
    let mut add = |[x, y, z]: [f32; 3], at: [f32; 3], tilt: f32| {
        let block = ColliderBuilder::cuboid(x, y, z).translation(at.into());
        world.insert_collider(block.rotation(Vector::Z * tilt), None)
    };
    add([12.0, 0.5, 4.0], [0.0, -0.5, 0.0], 0.0);
    add([4.0, 0.1, 4.0], [8.0, 2.9, 0.0], 0.0);
    // The ramp's top runs from (0, 0) to (4, 3), and the door is across the terrace.
    add([2.5, 0.05, 1.0], [2.03, 1.46, 0.0], 0.643_501_1);
    let door = add([0.1, 1.0, 4.0], [7.0, 4.0, 0.0], 0.0);
    let doors = [(door, Some(Gate::default().with_need("keys")))];
    let level = Scene::default().bake_storeys(&world.bodies, &world.colliders, &doors).unwrap();
    let mesh = NavMesh::bake(&level, None).unwrap();
    let mut navigator = MeshNavigator::new(level, mesh).unwrap();

    let mut request = Request::new([-3.0, 0.0, 0.0], [10.0, 3.0, 0.0]);
    assert_eq!(navigator.cost_of(&request), None);
    request.can = navigator.abilities(&["keys".into()]);
    let with_keys = navigator.cost_of(&request).unwrap();
    navigator.set_wall_open(wall_of(door), true).unwrap();
    let open = navigator.path_cost(request.from, request.to).unwrap();
    assert!((13.3..=14.0).contains(&open) && with_keys > open, "{open} and {with_keys}");
}
