//! Actors that see nothing because they stand inside a wall.

use stakeout_ai::geometry::Channel;
use stakeout_ai::perception::Sensor;

use crate::frame::Frame;
use crate::scenario::Scenario;

/// Those whose every eye has been inside a wall in each tick so far, lowest first, and whether each
/// has been there at all.
#[derive(Clone)]
pub(super) struct WalledIn(Vec<(usize, bool)>);

impl WalledIn {
    pub(super) fn new(scenario: &Scenario) -> Self {
        let has_sight = |&actor: &usize| {
            scenario.actors[actor].kind.profile.sensors.iter().any(|it| it.name == Sensor::SIGHT)
        };
        Self((0..scenario.actors.len()).filter(has_sight).map(|actor| (actor, false)).collect())
    }

    pub(super) fn observe(&mut self, frame: &dyn Frame) {
        self.0.retain_mut(|(actor, was_there)| {
            if frame.body(*actor).is_none() {
                return true;
            }
            *was_there = true;
            frame.sensors(*actor).filter(|it| it.sensor.name == Sensor::SIGHT).all(|it| {
                !it.sensor.through_walls
                    && frame.walls().any_hit(it.eye, it.eye, Channel::Sight, &it.sensor.ignore)
            })
        });
    }

    pub(super) fn actors(&self) -> Vec<usize> {
        self.0.iter().filter(|(_, was_there)| *was_there).map(|(actor, _)| *actor).collect()
    }
}
