//! Gives dogs a sense of smell that the wind carries, and tests it from YAML.
//!
//! `cargo test -p stakeout --example smell` runs the scenarios beside this file.

use stakeout::Registry;
use stakeout::ai::perception::{Encounter, Miss, Sense, SenseKind, Sensor};

/// Smells to its full range upwind, and less far in every other direction.
#[derive(Debug, PartialEq)]
struct Smell {
    /// The wind blows toward the east. At 0 it is still; at 1 nothing downwind can be smelt.
    wind: f64,
}

impl Sense for Smell {
    fn test(&self, encounter: &Encounter<'_>) -> Result<(), Miss> {
        if encounter.distance == 0.0 {
            return Ok(());
        }
        let [east, _, _] = encounter.offset;
        let downwind = (1.0 + east / encounter.distance) / 2.0;
        encounter.within(encounter.range * (1.0 - self.wind * downwind))
    }
}

fn main() -> std::process::ExitCode {
    let smell = SenseKind::new("smell", &[("wind", 0.0)], |values| {
        Ok(Sensor::new("smell", Smell { wind: values[0] }).with(|nose| nose.sustained = true))
    });
    let scenarios = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/smell/scenarios");
    stakeout::test(scenarios, Registry::new().sense(smell))
}
