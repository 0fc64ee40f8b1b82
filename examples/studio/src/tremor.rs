//! A sense: feeling footsteps.

use stakeout::ai::perception::{Encounter, Miss, Sense, SenseKind, Sensor};

/// Feels whatever is no higher above the ground than this, in metres.
#[derive(Debug, PartialEq)]
struct Tremor(f32);

impl Sense for Tremor {
    fn test(&self, encounter: &Encounter<'_>) -> Result<(), Miss> {
        if encounter.position.y <= self.0 { Ok(()) } else { Err(Miss::Sense) }
    }
}

/// `senses: {tremor: {range: 8, height: 0.2}}`
pub(crate) fn sense() -> SenseKind {
    SenseKind::new("tremor", &[("height", 0.1)], |values| {
        let sensor = Sensor::new("tremor", Tremor(values[0] as f32));
        Ok(sensor.with(|sensor| (sensor.sustained, sensor.through_walls) = (true, true)))
    })
}
