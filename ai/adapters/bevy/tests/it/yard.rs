//! The example, against the harness.

#[path = "../../examples/yard/game.rs"]
mod game;

use std::fs;
use std::path::Path;

use bevy_app::App;
use stakeout::Registry;
use stakeout_bevy::Transitioned;
use tempfile::TempDir;

use crate::rig::Rig;

fn played() -> App {
    let mut app = game::app().unwrap().keep::<Transitioned>();
    game::play(&mut app, 25.0);
    app
}

/// The example's assets, with a scenario beside them.
fn project(scenario: &str) -> TempDir {
    let project = TempDir::new().unwrap();
    for name in ["cast.part.yaml", "guard.brain.yaml"] {
        fs::copy(Path::new("assets").join(name), project.path().join(name)).unwrap();
    }
    fs::write(project.path().join("play.yaml"), scenario).unwrap();
    project
}

fn run(project: &TempDir) -> Result<(), String> {
    stakeout::run(project.path().join("play.yaml"), &Registry::new()).map_err(|it| it.to_string())
}

#[test]
fn the_guard_goes_through_the_states_that_it_does_in_the_scenario() {
    let states = played().states();
    let scenario = fs::read_to_string("scenarios/yard.yaml").unwrap().replace("../assets/", "");
    let expected = format!("  - states: {{guard: [{}]}}\n", states.join(", "));
    assert_eq!(run(&project(&(scenario + &expected))), Ok(()));
}

#[test]
fn play_is_recorded_as_a_scenario_that_catches_a_change_to_the_brain() {
    let recording = game::recording(played().world(), "cast.part.yaml").unwrap();
    assert_eq!(recording.gaps, [""; 0]);
    assert_eq!(recording.scenario.matches("guard.entered(").count(), 8);
    let project = project(&recording.scenario);
    assert_eq!(run(&project), Ok(()));

    let brain = project.path().join("guard.brain.yaml");
    let hasty =
        fs::read_to_string(&brain).unwrap().replace("{look_around: 2s}]", "{look_around: 1s}]");
    fs::write(brain, hasty).unwrap();
    assert!(run(&project).unwrap_err().contains("guard.entered(return)"));
}
