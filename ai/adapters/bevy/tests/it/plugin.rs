use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::TimeUpdateStrategy;
use bevy_transform::prelude::*;
use stakeout_bevy::ai::brain::{Catalog, GameTask, ParameterType};
use stakeout_bevy::ai::geometry::{Faces, Plane, Shape, Wall, WallId, Walls};
use stakeout_bevy::ai::navigation::{Level, MeshNavigator, NavMesh};
use stakeout_bevy::ai::perception::{Hearing, Sensor, Sight};
use stakeout_bevy::ai::yaml::NoFiles;
use stakeout_bevy::ai::{Brain, Rate, Settings};
use stakeout_bevy::*;

use crate::rig::Rig;

fn app(plugin: StakeoutPlugin) -> App {
    let app = App::new().with_stakeout(plugin).keep::<Noticed>().keep::<Lost>().keep::<Refused>();
    app.keep::<TaskCalled>().keep::<TaskCancelled>()
}

fn eyes() -> Senses {
    Senses(vec![Sensor::sight(10.0, Sight::new(90.0).unwrap())])
}

fn brain(text: &str) -> AgentBrain {
    let shoot = GameTask::new("shoot")
        .parameter("at", ParameterType::Actor)
        .parameter("to", ParameterType::Point);
    let catalog = Catalog::default().task(shoot);
    AgentBrain::new(Brain::from_yaml("test.brain.yaml", text, &NoFiles, &catalog).unwrap())
}

fn shooter() -> AgentBrain {
    brain(
        "states:
           watch: {}
           fire: {do: {call: {task: shoot, with: {at: target, to: target}}}, done: cheer, failed: curse}
           cheer: {}
           curse: {}
transitions: [{from: watch, to: fire, when: sees_target}]",
    )
}

fn thief(x: f32, y: f32, z: f32) -> impl Bundle {
    (Actor::default(), Transform::from_xyz(x, y, z))
}

fn pixels() -> StakeoutPlugin {
    StakeoutPlugin::default().with_plane(Plane::XY.with_units_per_metre(32.0).unwrap())
}

#[test]
fn an_agent_notices_what_is_ahead_and_loses_it_when_it_despawns() {
    let mut app = app(StakeoutPlugin::default());
    let (guard, ahead) = (app.add(eyes()), app.add(thief(0.0, 0.0, -5.0)));
    app.add(thief(0.0, 0.0, 5.0));
    app.ticks(2);
    let noticed: Vec<_> =
        app.take::<Noticed>().iter().map(|it| (it.agent, it.who, it.at)).collect();
    assert_eq!(noticed, [(guard, ahead, Vec3::new(0.0, 0.0, -5.0))]);

    // Many frames pass with no fixed step, as they do while a game is paused.
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(0)).world_mut().despawn(ahead);
    app.ticks(10);
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1)).ticks(1);
    assert!(matches!(app.take::<Lost>()[..], [Lost { who, .. }] if who == ahead));
    assert_eq!((app.ai().id(ahead), app.ai().runtime().actors().count()), (None, 2));
}

#[test]
fn the_ai_ticks_at_its_own_rate_whatever_the_frames() {
    let settings = Settings::default().with_rate(Rate::new(20).unwrap());
    let mut app = app(StakeoutPlugin::default().with_settings(settings));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(125))).ticks(16);
    assert_eq!(app.ai().runtime().now(), 39);
}

#[test]
fn the_plugins_walls_answer_rays_until_one_opens() {
    let mut app = app(StakeoutPlugin::default());
    let door = Wall::new(Shape::rect([-1.0, -3.0], [1.0, -2.0]).unwrap());
    app.ai().set_walls(Walls::new([door]).unwrap());
    app.add(eyes());
    app.add(thief(0.0, 0.0, -5.0));
    app.ticks(2);
    assert_eq!(app.take::<Noticed>(), []);
    app.ai().set_wall_open(WallId::new(0), true).unwrap();
    app.ticks(1);
    assert_eq!(app.take::<Noticed>().len(), 1);
}

#[test]
fn a_call_is_a_message_and_its_answer_moves_the_brain_on() {
    let mut app = app(pixels());
    let (guard, target) = (app.add((eyes(), shooter())), app.add(thief(160.0, 32.0, 7.0)));
    app.ticks(5);
    let [called] = &app.take::<TaskCalled>()[..] else { panic!("one call was due") };
    assert_eq!((called.agent, called.entity("at")), (guard, Some(target)));
    assert_eq!(called.point("to"), Some(Vec3::new(160.0, 32.0, 0.0)));
    assert!(app.ai().answer(called.call, Err("jammed")));
    app.ticks(1);
    assert_eq!(app.states(), ["watch", "fire", "curse"]);
}

#[test]
fn a_despawned_or_dormant_agents_call_is_cancelled() {
    let ends: [fn(EntityWorldMut<'_>); 3] =
        [|it| it.despawn(), |mut it| _ = it.remove::<Actor>(), |mut it| _ = it.insert(Dormant)];
    for end in ends {
        let mut app = app(StakeoutPlugin::default());
        let guard = app.add((eyes(), shooter()));
        app.add(thief(0.0, 0.0, -5.0));
        app.ticks(3);
        let call = app.take::<TaskCalled>()[0].call;
        end(app.world_mut().entity_mut(guard));
        app.ticks(1);
        let cancelled: Vec<_> =
            app.take::<TaskCancelled>().iter().map(|it| (it.agent, it.call)).collect();
        assert_eq!(cancelled, [(guard, call)]);
        assert!(!app.ai().answer(call, Ok(())));
    }
}

#[test]
fn only_a_steered_entity_is_moved() {
    let mut app = app(StakeoutPlugin::default());
    let walker = || brain("do: {follow: {points: [[0, 0], [10, 0]]}}");
    let (steered, carried) = (app.add((walker(), Steered)), app.add(walker()));
    app.ticks(1);
    assert!(app.of::<Wanted>(carried).velocity.abs_diff_eq(Vec3::X * 3.0, 1e-4));
    app.ticks(59);
    let transform = app.of::<Transform>(steered);
    assert!(transform.translation.abs_diff_eq(Vec3::X * 3.0, 1e-4), "{transform:?}");
    assert!(transform.forward().abs_diff_eq(Vec3::X, 1e-5));
    assert_eq!(app.of::<Transform>(carried), Transform::IDENTITY);
}

#[test]
fn a_steered_entity_climbs_a_mesh() {
    let mut app = app(StakeoutPlugin::default());
    let slope = Faces::new([[[-4.0, -3.0, 0.0], [8.0, 6.0, 6.0], [8.0, 6.0, -6.0]]]).unwrap();
    let level = Level::of_faces(&Walls::new([Wall::of_faces(slope.clone())]).unwrap());
    let navigator = MeshNavigator::new(level, NavMesh::new(&slope).unwrap()).unwrap();
    app.ai().runtime_mut().set_navigator(Box::new(navigator));
    let climber = app.add((brain("do: {move_to: [4, 3, 0]}"), Steered));
    app.ticks(150);
    let at = app.of::<Transform>(climber).translation;
    assert!(at.abs_diff_eq(Vec3::new(4.0, 3.0, 0.0), 0.02), "{at}");
}

#[test]
fn a_2d_game_moves_in_pixels_on_xy_and_keeps_its_layers() {
    let mut app = app(pixels());
    let ears = Senses(vec![Sensor::hearing(20.0, Hearing::default())]);
    let listener = brain(
        "states: {wait: {}, go: {do: {follow: {points: [[0, 0], [0, 10]]}}}}
transitions: [{to: go, when: heard_noise}]",
    );
    let guard = app.add((ears, listener, Steered, Transform::from_xyz(0.0, 0.0, 900.0)));
    app.ticks(2);
    for (radius, states) in [(90.0, vec!["wait"]), (100.0, vec!["go"])] {
        app.ai().make_noise(Vec3::new(96.0, 0.0, 0.0), radius, "step", None).unwrap();
        app.ticks(1);
        assert_eq!(app.states(), states);
    }
    app.ticks(59);
    let transform = app.of::<Transform>(guard);
    assert!(transform.translation.abs_diff_eq(Vec3::new(0.0, 96.0, 900.0), 1e-2), "{transform:?}");
    assert!(transform.local_x().abs_diff_eq(Vec3::Y, 1e-5));
    assert!(app.of::<Wanted>(guard).velocity.abs_diff_eq(Vec3::Y * 96.0, 1e-2));
}

#[test]
fn a_child_senses_and_moves_in_world_space() {
    let mut app = app(StakeoutPlugin::default());
    // The deck is turned a quarter to the left, so its forward is the world's west.
    let deck = app
        .add(Transform::from_xyz(20.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(FRAC_PI_2)));
    let walker = brain("do: {follow: {points: [[20, 0], [10, 0]]}}");
    let guard = app.add((eyes(), walker, Steered, ChildOf(deck)));
    app.add(thief(12.0, 0.0, 0.0));
    app.ticks(60);
    assert_eq!(app.take::<Noticed>().len(), 1);
    let transform = app.of::<Transform>(guard);
    assert!(transform.translation.abs_diff_eq(Vec3::NEG_Z * 3.0, 1e-3), "{transform:?}");
    assert!(transform.forward().abs_diff_eq(Vec3::NEG_Z, 1e-5));
}

#[test]
fn senses_that_are_taken_away_sense_no_more() {
    let mut app = app(StakeoutPlugin::default());
    let guard = app.add(eyes());
    app.ticks(1);
    app.world_mut().entity_mut(guard).remove::<Senses>();
    app.add(thief(0.0, 0.0, -5.0));
    app.ticks(2);
    assert_eq!(app.take::<Noticed>(), []);
    app.world_mut().entity_mut(guard).insert(eyes());
    app.ticks(1);
    assert_eq!(app.take::<Noticed>().len(), 1);
}

#[test]
fn a_transform_that_is_not_finite_is_refused_once_and_taken_when_mended() {
    let mut app = app(StakeoutPlugin::default());
    let lost = app.add(thief(f32::NAN, 0.0, 0.0));
    app.ticks(5);
    let refusals: Vec<_> =
        app.take::<Refused>().iter().map(|it| (it.entity, it.error.to_string())).collect();
    assert_eq!(refusals, [(lost, "the position is not finite".to_owned())]);
    assert!(app.ai().set_fact(lost, "alarm", true).is_err());
    app.world_mut().entity_mut(lost).insert(Transform::IDENTITY);
    app.ticks(1);
    assert!(app.ai().id(lost).is_some());
}

fn on(plane: Plane) -> App {
    app(StakeoutPlugin::default().with_plane(plane))
}

#[test]
fn where_y_runs_up_south_is_down_and_a_sensor_turns_clockwise() {
    let mut app = on(Plane::XY_UP);
    let mut sensor = Sensor::sight(10.0, Sight::new(60.0).unwrap());
    sensor.turn = 90.0;
    app.add(Senses(vec![sensor]));
    let (_above, below) = (app.add(thief(0.0, 5.0, 0.0)), app.add(thief(0.0, -5.0, 0.0)));
    let southward = brain("do: {follow: {points: [[50, 0], [50, 10]]}}");
    let walker = app.add((southward, Steered, Transform::from_xyz(50.0, 0.0, 0.0)));
    app.ticks(60);
    let noticed: Vec<_> = app.take::<Noticed>().iter().map(|it| (it.who, it.at)).collect();
    assert_eq!(noticed, [(below, Vec3::NEG_Y * 5.0)]);
    let transform = app.of::<Transform>(walker);
    assert!(transform.translation.abs_diff_eq(Vec3::new(50.0, -3.0, 0.0), 1e-3), "{transform:?}");
    assert!(transform.local_x().abs_diff_eq(Vec3::NEG_Y, 1e-5), "{transform:?}");
}

#[test]
fn a_child_faces_as_it_is_drawn_under_any_scale() {
    let scales =
        [[1, -1, 1], [-1, 1, 1], [1, 1, -1], [-1, -1, 1], [-1, -1, -1], [3, 1, 2], [2, -1, 1]];
    let planes = [(Plane::XY, Vec3::X, Vec3::Z), (Plane::XZ, Vec3::NEG_Z, Vec3::Y)];
    for (scale, (plane, ahead, up)) in scales.into_iter().flat_map(|it| planes.map(|p| (it, p))) {
        let mut app = on(plane);
        let frame = Transform::from_scale(scale.map(|it| it as f32).into());
        let drawn = |child: Transform| (frame.scale * (child.rotation * ahead)).normalize();
        let (parent, turned) = (app.add(frame), Quat::from_axis_angle(up, 0.5));
        let stander = app.add((eyes(), Transform::from_rotation(turned), ChildOf(parent)));
        let walker = brain("do: {follow: {points: [[0, 0], [30, 40]]}}");
        let walker = app.add((walker, Steered, ChildOf(parent)));
        app.ticks(60);

        let expected = plane.to_floor(drawn(app.of(stander)));
        let ai = app.ai();
        let facing = ai.runtime().agent(ai.id(stander).unwrap()).unwrap().pose().facing();
        assert!(facing.distance(expected) < 1e-5, "{scale:?} on {plane:?}: {facing:?}");
        let (walked, way) = (app.of::<Transform>(walker), plane.from_floor([0.6, 0.8].into()));
        assert!(drawn(walked).abs_diff_eq(way.into(), 1e-4), "{scale:?} on {plane:?}: {walked:?}");
        assert!((frame.scale * walked.translation).abs_diff_eq(Vec3::from(way) * 3.0, 1e-3));
    }
}

#[test]
fn a_2d_parent_may_have_no_depth() {
    let mut app = on(Plane::XY);
    let parent = app.add(Transform::from_scale(Vec3::new(2.0, 2.0, 0.0)));
    let walker = brain("do: {follow: {points: [[0, 0], [10, 0]]}}");
    let walker = app.add((walker, Steered, Transform::from_xyz(0.0, 0.0, 7.0), ChildOf(parent)));
    app.ticks(60);
    assert!(app.of::<Transform>(walker).translation.abs_diff_eq(Vec3::new(1.5, 0.0, 7.0), 1e-3));
}

#[test]
fn a_child_stays_in_place_when_an_ancestor_is_disabled_or_has_no_transform() {
    #[derive(Component)]
    struct Pooled;
    let changes: [fn(EntityWorldMut<'_>); 2] =
        [|mut it| _ = it.insert(Disabled), |mut it| _ = it.insert(Pooled)];
    for (change, level) in changes.into_iter().flat_map(|it| [(it, 0), (it, 1)]) {
        let mut app = App::new();
        app.world_mut().register_disabling_component::<Pooled>();
        let mut app = app.with_stakeout(StakeoutPlugin::default());
        let folder = app.add(());
        let ship = app.add((Transform::from_xyz(20.0, 0.0, 0.0), ChildOf(folder)));
        let deck = app.add((Transform::from_xyz(0.0, 0.0, 5.0), ChildOf(ship)));
        let guard = app.add((thief(1.0, 0.0, 0.0), ChildOf(deck)));
        app.ticks(1);
        change(app.world_mut().entity_mut([deck, ship][level]));
        app.ticks(1);
        let ai = app.ai();
        let pose = ai.runtime().agent(ai.id(guard).unwrap()).unwrap().pose();
        assert_eq!(pose.position(), [21.0, 5.0].into());
    }
}

#[test]
fn namesakes_have_their_own_random_streams_and_the_first_has_the_scenarios() {
    let keys = |app: &mut App, entities: &[Entity]| -> Vec<String> {
        let ai = app.ai();
        let key = |it| ai.runtime().agent(ai.id(it).unwrap()).unwrap().key().to_owned();
        entities.iter().copied().map(key).collect()
    };
    let mut app = app(StakeoutPlugin::default());
    let join = |app: &mut App, name: &'static str| {
        let entity = app.add((Name::new(name), eyes()));
        app.ticks(1);
        entity
    };
    let all = ["rat", "rat#3", "rat", "rat"].map(|name| join(&mut app, name));
    assert_eq!(keys(&mut app, &all), ["rat", "rat#3", "rat#2", "rat#4"]);
    app.world_mut().despawn(all[0]);
    app.world_mut().entity_mut(all[2]).remove::<Senses>();
    let again = join(&mut app, "rat");
    assert_eq!(keys(&mut app, &[again, all[2]]), ["rat", "rat#2"]);
}
