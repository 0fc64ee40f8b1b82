//! The game: a yard, a guard that physics carries, and a thief on rails.

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_asset::{AssetMetaCheck, LoadState};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};
use stakeout_bevy::ai::brain::{CallId, Catalog, GameTask, ParameterType};
use stakeout_bevy::ai::geometry::Bounds;
use stakeout_bevy::ai::navigation::{GridNavigator, GridSettings, Level};
use stakeout_bevy::ai::record::{Recording, Stage};
use stakeout_bevy::ai::{Settings, Tick};
use stakeout_bevy::{
    Actor, ActorTypes, Ai, PatrolPoints, StakeoutPlugin, StakeoutSystems, TaskCalled, Wanted,
};
use stakeout_rapier::Scene;

const HERTZ: f32 = 60.0;

#[derive(Resource)]
struct Physics {
    world: PhysicsWorld,
    scene: Scene,
}

#[derive(Resource)]
struct Yard {
    level: Level,
    cast: Handle<ActorTypes>,
}

#[derive(Component)]
struct Body(RigidBodyHandle);

/// The corners that the thief has yet to run to, the next one last.
#[derive(Component)]
struct Rails(Vec<Vec3>);

pub(crate) fn app() -> Result<App> {
    let radio = GameTask::new("radio").parameter("about", ParameterType::Actor);
    let stakeout = StakeoutPlugin::default()
        .with_settings(Settings::default().with_recording(100_000))
        .with_catalog(Catalog::default().task(radio));
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/assets").into();
    let assets = AssetPlugin { file_path, meta_check: AssetMetaCheck::Never, ..Default::default() };
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, stakeout))
        .add_systems(FixedUpdate, (sneak, simulate).chain().before(StakeoutSystems::Gather))
        .add_systems(FixedUpdate, think.in_set(StakeoutSystems::Tick))
        .add_systems(FixedUpdate, (clatter, radio_in).after(StakeoutSystems::Report));
    app.world_mut().run_system_cached::<Result, _, _>(build)??;

    // The clock stands still until the files are in.
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(0));
    loop {
        app.update();
        match app.world().resource::<AssetServer>().load_state(&app.world().resource::<Yard>().cast)
        {
            LoadState::Loaded => return Ok(app),
            LoadState::Failed(error) => return Err(error.into()),
            _ => std::thread::yield_now(),
        }
    }
}

/// Runs as fast as it can, with one tick to a frame.
pub(crate) fn play(app: &mut App, seconds: f32) {
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    (0..=(seconds * HERTZ) as u32).for_each(|_| app.update());
}

/// All the play so far, as a scenario that finds the cast at `path`.
pub(crate) fn recording(world: &World, path: &str) -> Result<Recording> {
    let yard = world.resource::<Yard>();
    let types = world.resource::<Assets<ActorTypes>>().get(&yard.cast).ok_or("no cast")?;
    let stage = Stage::default().types(path, &types.0).grid(&yard.level, GridSettings::default());
    Ok(world.resource::<Ai>().runtime().recording(&stage)?)
}

fn build(mut commands: Commands, assets: Res<AssetServer>, mut ai: ResMut<Ai>) -> Result {
    let (mut world, scene) = (PhysicsWorld::new(), Scene::default());
    for (min, max) in [([0, -1, 0], [30, 0, 14]), ([8, 0, 0], [9, 3, 8]), ([20, 0, 4], [26, 3, 5])]
    {
        let [min, max] = [min, max].map(|corner| Vec3::from(corner.map(|it| it as f32)));
        let half = (max - min) / 2.0;
        world.insert_collider(
            ColliderBuilder::cuboid(half.x, half.y, half.z).translation(min + half),
            None,
        );
    }
    let floor = Bounds::new([0.0, 0.0], [30.0, 14.0]);
    let level = scene.bake(&world.bodies, &world.colliders, floor, 0.3..2.0)?;
    let grid = GridNavigator::new(level.clone(), GridSettings::default())?;
    ai.runtime_mut().set_navigator(Box::new(grid));

    let cast = assets.load("cast.part.yaml");
    let at = |x, z| Vec3::new(x, 0.0, z);
    let mut actor = |name: &'static str, position| {
        let body = RigidBodyBuilder::kinematic_velocity_based().translation(position);
        let (body, _) =
            world.insert(body, ColliderBuilder::capsule_y(0.6, 0.3).translation(Vec3::Y * 0.9));
        let transform = Transform::from_translation(position).looking_to(Vec3::X, Vec3::Y);
        (Name::new(name), Actor::from_file(cast.clone(), name), transform, Body(body))
    };
    commands.spawn((actor("guard", at(2.5, 2.5)), PatrolPoints(vec![at(2.5, 6.5), at(2.5, 2.5)])));
    let rails = Rails(vec![at(23.0, 7.0), at(28.0, 7.0), at(28.0, 2.0), at(18.0, 2.0)]);
    commands.spawn((actor("thief", at(27.0, 2.0)), rails));
    commands.insert_resource(Physics { world, scene });
    commands.insert_resource(Yard { level, cast });
    Ok(())
}

fn sneak(thief: Single<(&mut Transform, &mut Rails, &mut Wanted)>, ai: Res<Ai>) {
    let (mut transform, mut rails, mut wanted) = thief.into_inner();
    rails.0.pop_if(|corner| corner.distance(transform.translation) < 1e-3);
    if let Some(&corner) = rails.0.last().filter(|_| ai.runtime().now() >= 330) {
        wanted.velocity = ((corner - transform.translation) * HERTZ).clamp_length_max(8.0);
        transform.look_to(wanted.velocity, Vec3::Y);
    }
}

fn simulate(mut physics: ResMut<Physics>, mut bodies: Query<(&Body, &Wanted, &mut Transform)>) {
    for (body, wanted, _) in &bodies {
        physics.world.bodies[body.0].set_linvel(wanted.velocity, true);
    }
    physics.world.step();
    for (body, wanted, mut transform) in &mut bodies {
        transform.translation = physics.world.bodies[body.0].translation();
        transform.rotation = wanted.rotation.unwrap_or(transform.rotation);
    }
}

fn think(mut ai: ResMut<Ai>, mut physics: ResMut<Physics>, bodies: Query<(Entity, &Body)>) {
    let Physics { world, scene } = &mut *physics;
    // An actor has its handle only once its files have loaded.
    for (entity, body) in &bodies {
        ai.id(entity).into_iter().for_each(|actor| scene.attach(actor, body.0));
    }
    ai.tick(&mut scene.rays(world.query_pipeline()));
}

/// A bucket falls behind the shed, to be heard a second in.
fn clatter(mut ai: ResMut<Ai>) -> Result {
    if ai.runtime().now() == 59 {
        ai.make_noise(Vec3::new(13.5, 0.0, 2.5), 15.0, "noise", None)?;
    }
    Ok(())
}

/// The game's own task. Its answer reaches the guard half a second after the call.
fn radio_in(
    mut ai: ResMut<Ai>,
    mut called: MessageReader<TaskCalled>,
    mut on_air: Local<Vec<(Tick, CallId)>>,
) {
    let now = ai.runtime().now();
    on_air.extend(called.read().map(|called| (now + 29, called.call)));
    for (_, call) in on_air.extract_if(.., |(due, _)| *due <= now) {
        ai.answer(call, Ok(()));
    }
}
