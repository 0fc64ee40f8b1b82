use std::f32::consts::FRAC_PI_2;

use rapier3d::prelude::*;
use stakeout_ai::geometry::{Channel, Hit, Ray, Rays};
use stakeout_ai::perception::{Hearing, Noise, Sensor, Sight};
use stakeout_ai::{ActorId, ActorType, Name, Runtime, Settings, Vec3};
use stakeout_rapier::{Scene, collider_of};

const GUARD: ActorId = ActorId::new(0, 0);
const THIEF: ActorId = ActorId::new(1, 0);

/// A guard at the origin and a thief 10 m east, each inside a capsule of radius 0.4.
struct Yard {
    world: PhysicsWorld,
    scene: Scene,
}

impl Yard {
    fn new(scene: Scene) -> Self {
        let mut yard = Self { world: PhysicsWorld::new(), scene };
        yard.stand(GUARD, 0.0);
        yard.stand(THIEF, 10.0);
        yard
    }

    fn stand(&mut self, actor: ActorId, x: f32) {
        let body =
            RigidBodyBuilder::kinematic_position_based().translation(Vector::new(x, 1.0, 0.0));
        self.scene.attach(actor, self.world.insert(body, ColliderBuilder::capsule_y(0.6, 0.4)).0);
    }

    fn add(&mut self, collider: ColliderBuilder) -> ColliderHandle {
        self.world.insert_collider(collider, None)
    }

    fn cast(&mut self, channel: Channel, ignore: &[Name]) -> Option<Hit> {
        self.world.step();
        let mut ray = Ray::new(Vec3::new(0.0, 1.5, 0.0), Vec3::new(10.0, 1.5, 0.0), channel);
        (ray.observer, ray.target, ray.ignore) = (Some(GUARD), Some(THIEF), ignore);
        self.scene.rays(self.world.query_pipeline()).cast(&ray)
    }

    /// How far east the guard's sight is stopped, to the centimetre.
    fn stopped_at(&mut self) -> Option<f32> {
        self.cast(Channel::Sight, &[]).map(|hit| (hit.at.x * 100.0).round() / 100.0)
    }
}

/// It is 1 m thick, with its near face half a metre before `x`.
fn screen(x: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(0.5, 2.0, 2.0).translation(Vector::new(x, 2.0, 0.0))
}

fn member_of(group: Group) -> InteractionGroups {
    InteractionGroups::all().with_memberships(group)
}

#[test]
fn neither_the_observers_body_nor_the_targets_is_in_the_way() {
    let mut yard = Yard::new(Scene::default());
    assert_eq!(yard.stopped_at(), None);
    yard.scene.detach(THIEF);
    assert_eq!(yard.stopped_at(), Some(9.6));
    yard.scene.detach(GUARD);
    assert_eq!(yard.stopped_at(), Some(0.0));
}

#[test]
fn a_target_that_sticks_out_of_a_wall_is_reached() {
    let mut yard = Yard::new(Scene::default());
    yard.add(screen(10.3));
    assert_eq!(yard.stopped_at(), None);
}

#[test]
fn a_hit_names_the_nearest_collider() {
    let mut yard = Yard::new(Scene::default());
    let [_, near] = [7.0, 4.0].map(|x| yard.add(screen(x)));
    let hit = yard.cast(Channel::Sight, &[]).unwrap();
    assert_eq!(collider_of(hit.wall, &yard.world.colliders), Some(near));
    assert_eq!(hit.at, Vec3::new(3.5, 1.5, 0.0));
}

#[test]
fn sensors_disabled_colliders_and_those_past_the_target_block_nothing() {
    let mut yard = Yard::new(Scene::default());
    yard.scene.detach(THIEF);
    yard.add(screen(3.0).sensor(true));
    let door = yard.add(screen(5.0));
    assert_eq!(yard.stopped_at(), Some(4.5));
    yard.world.colliders[door].set_enabled(false);
    assert_eq!(yard.stopped_at(), Some(9.6));

    let mut yard = Yard::new(Scene::default());
    yard.add(screen(12.0));
    assert_eq!(yard.stopped_at(), None);
}

#[test]
fn a_third_actor_blocks_unless_rays_pass_through_actors() {
    for (scene, stop) in [(Scene::default(), Some(4.6)), (Scene::default().through_actors(), None)]
    {
        let mut yard = Yard::new(scene);
        yard.stand(ActorId::new(2, 0), 5.0);
        assert_eq!(yard.stopped_at(), stop);
    }
}

#[test]
fn glass_stops_sound_and_not_sight() {
    let mut yard = Yard::new(Scene::default().with_blockers(Channel::Sight, !Group::GROUP_2));
    yard.add(screen(5.0).collision_groups(member_of(Group::GROUP_2)));
    assert_eq!(yard.cast(Channel::Sight, &[]), None);
    assert!(yard.cast(Channel::Sound, &[]).is_some());
}

#[test]
fn a_ray_that_ignores_a_tag_is_still_stopped_by_an_ordinary_wall() {
    let mut yard = Yard::new(Scene::default().with_tag("hedge", Group::GROUP_3));
    yard.add(screen(3.0).collision_groups(member_of(Group::GROUP_3)));
    yard.add(screen(6.0));
    assert_eq!(yard.stopped_at(), Some(2.5));
    assert_eq!(yard.cast(Channel::Sight, &["hedge".into()]).unwrap().at.x, 5.5);
}

#[test]
fn the_pipelines_own_filter_holds_too() {
    let mut yard = Yard::new(Scene::default());
    let smoke = yard.add(screen(5.0));
    yard.world.step();
    let ray = Ray::new(Vec3::new(2.0, 1.5, 0.0), Vec3::new(8.0, 1.5, 0.0), Channel::Sight);
    let filtered =
        yard.world.query_pipeline_with_filter(QueryFilter::new().exclude_collider(smoke));
    assert!(yard.scene.rays(yard.world.query_pipeline()).is_blocked(&ray));
    assert!(!yard.scene.rays(filtered).is_blocked(&ray));
}

#[test]
fn a_turning_gate_blocks_as_it_now_stands() {
    let mut yard = Yard::new(Scene::default());
    // It is 4 m long and hinged at its middle, 1 m south of the line and at first along it.
    let hinge =
        RigidBodyBuilder::kinematic_position_based().translation(Vector::new(5.0, 1.5, 1.0));
    let (gate, _) = yard.world.insert(hinge, ColliderBuilder::cuboid(2.0, 1.5, 0.1));
    assert_eq!(yard.stopped_at(), None);
    yard.world.bodies[gate].set_next_kinematic_rotation(Rotation::from_rotation_y(FRAC_PI_2));
    assert_eq!(yard.stopped_at(), Some(4.9));
}

#[test]
fn a_passing_cart_hides_the_thief_in_just_the_ticks_that_it_covers_the_line() {
    let mut yard = Yard::new(Scene::default());
    // At half a metre a tick it is at z = -5.25 + 0.5 × steps, and it is 2 m long.
    let cart = RigidBodyBuilder::kinematic_velocity_based()
        .translation(Vector::new(5.0, 1.0, -5.25))
        .linvel(Vector::new(0.0, 0.0, 30.0));
    yard.world.insert(cart, ColliderBuilder::cuboid(0.5, 1.0, 1.0));

    let mut runtime = Runtime::new(Settings::default());
    let watcher = ActorType::default().with_sensor(Sensor::sight(20.0, Sight::new(90.0).unwrap()));
    let at = |x| stakeout_ai::Pose::new([x, 0.0], Vec3::EAST).unwrap();
    assert_eq!(runtime.spawn("guard", &watcher, at(0.0)), Ok(GUARD));
    assert_eq!(runtime.spawn("thief", &ActorType::default(), at(10.0)), Ok(THIEF));
    let hidden = (1..=20).filter(|_| {
        yard.world.step();
        let mut rays = yard.scene.rays(yard.world.query_pipeline());
        let allocations = allocation_counter::measure(|| runtime.tick(1, &mut rays));
        assert_eq!(allocations.count_total, 0);
        !runtime.perception().of(GUARD).unwrap().sees(THIEF)
    });
    assert_eq!(hidden.collect::<Vec<_>>(), [9, 10, 11, 12]);
}

#[test]
fn a_falling_crate_blocks_while_it_passes_eye_height() {
    let mut yard = Yard::new(Scene::default());
    let start = RigidBodyBuilder::dynamic().translation(Vector::new(5.0, 6.0, 0.0));
    let (body, _) = yard.world.insert(start, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    let mut blocked = 0;
    for _ in 0..90 {
        let stop = yard.stopped_at();
        let covers = (yard.world.bodies[body].translation().y - 1.5).abs() <= 0.5;
        assert_eq!(stop, covers.then_some(4.5));
        blocked += u32::from(covers);
    }
    assert!(blocked > 0);
}

#[test]
fn a_thrower_who_stands_in_the_line_neither_clears_it_nor_blocks_it() {
    for (has_wall, is_heard) in [(true, false), (false, true)] {
        let mut yard = Yard::new(Scene::default());
        if has_wall {
            yard.add(screen(12.0));
        }
        yard.world.step();
        let mut runtime = Runtime::new(Settings::default());
        let ears = Sensor::hearing(30.0, Hearing::default().with_occlusion(0.5).unwrap());
        let at = |x| stakeout_ai::Pose::new([x, 0.0], Vec3::EAST).unwrap();
        runtime.spawn("guard", &ActorType::default().with_sensor(ears), at(0.0)).unwrap();
        runtime.spawn("thief", &ActorType::default(), at(10.0)).unwrap();
        // It carries 20 m, or 10 m through a wall.
        let stone = Noise::new(Vec3::xz(15.0, 0.0), 20.0, "stone").with_source(Some(THIEF));
        runtime.make_noise(stone).unwrap();
        runtime.tick(1, &mut yard.scene.rays(yard.world.query_pipeline()));
        assert_eq!(!runtime.events().is_empty(), is_heard, "{:?}", runtime.events());
    }
}

#[test]
fn a_look_at_where_the_target_was_is_not_cleared_by_where_it_is() {
    let mut yard = Yard::new(Scene::default());
    yard.add(screen(12.0));
    yard.world.step();
    let mut ray = Ray::new(Vec3::new(2.0, 1.5, 0.0), Vec3::new(15.0, 1.5, 0.0), Channel::Sight);
    ray.target = Some(THIEF);
    let hit = yard.scene.rays(yard.world.query_pipeline()).cast(&ray);
    assert_eq!(hit.map(|hit| hit.at.x), Some(11.5));
}
