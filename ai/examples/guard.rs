//! A guard in a game loop: it hears a bang, walks round a wall to it, and goes home again.

use stakeout_ai::geometry::{Bounds, Shape, Wall, Walls};
use stakeout_ai::navigation::{GridNavigator, GridSettings, Level};
use stakeout_ai::perception::Noise;
use stakeout_ai::{ActorType, EventKind, Pose, Runtime, Settings, Vec3, brain, yaml};

const CAST: &str = "types: {guard: {hearing: {range: 20}, brain: {
  states: {watch: {}, check: {do: {move_to: noise}, done: return},
           return: {do: {move_to: home}, done: watch}},
  transitions: [{to: check, when: heard_noise}]}}}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let catalog = brain::Catalog::default();
    let types = ActorType::all_from_yaml("cast.part.yaml", CAST, &yaml::NoFiles, &catalog)?;
    let mut walls = Walls::new([Wall::new(Shape::rect([5.0, 0.0], [6.0, 6.0])?)])?;
    let level = Level::new(Bounds::new([0.0, 0.0], [12.0, 12.0]), &walls);

    let mut runtime = Runtime::new(Settings::default());
    runtime.set_navigator(Box::new(GridNavigator::new(level, GridSettings::default())?));
    let mut pose = Pose::new([2.0, 2.0], Vec3::EAST)?;
    let guard = runtime.spawn("guard", &types["guard"], pose)?;

    for tick in 0..600 {
        if tick == 60 {
            runtime.make_noise(Noise::new([9.0, 2.0], 15.0, "bang"))?;
        }
        runtime.tick(1, &mut walls);
        for event in runtime.events() {
            if let EventKind::Decision(brain::Decision::Entered(entry)) = event.kind {
                println!("tick {tick}: {}", entry.state);
            }
        }
        pose = runtime.motion(guard)?.applied_to(pose, runtime.rate());
        runtime.set_pose(guard, pose)?;
    }
    Ok(())
}
