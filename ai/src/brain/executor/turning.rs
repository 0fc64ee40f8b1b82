//! Who has the say over where an agent looks.

use serde::{Deserialize, Serialize};

use super::{Agent, Scope};
use crate::brain::definition::NodeId;
use crate::{Rate, Tick, Vec3};

/// Where a task has an agent look, in place of the way that it travels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::brain) enum Gaze {
    Toward(Vec3),
    /// One turn to the right, from this facing at the first tick and back to it at the second.
    Circle(Vec3, Tick, Tick),
}

impl Agent {
    /// The facing that it wants at the tick `then`, with so many `ticks` to turn in, if it wants to turn at all.
    #[inline]
    pub(crate) fn next_facing(
        &self,
        travel: Option<Vec3>,
        then: Tick,
        ticks: Tick,
        rate: Rate,
    ) -> Option<Vec3> {
        let wanted = match self.gaze {
            None => travel?,
            Some((_, Gaze::Toward(point))) => self.pose.position().heading_to(point)?,
            Some((_, Gaze::Circle(facing, start, end))) => {
                let turned = then.min(end).saturating_sub(start);
                let whole = end.saturating_sub(start).max(1);
                return Some(facing.turned(360.0 * turned as f64 / whole as f64));
            }
        };
        let (facing, most) = (self.pose.facing(), f64::from(self.turn_rate) * rate.seconds(ticks));
        Some(facing.turned_toward(wanted, most).tilted_as(facing))
    }
}

impl Scope<'_> {
    /// The task that started last has the gaze. An earlier one gets it back when that one ends.
    pub(in crate::brain) fn aim(&mut self, task: NodeId, gaze: Gaze, fresh: bool) {
        if fresh || self.agent.gaze.is_none_or(|(owner, _)| owner == task) {
            self.agent.gaze = Some((task, gaze));
        }
    }

    pub(super) fn release_gaze(&mut self, task: NodeId) {
        if self.agent.gaze.take_if(|(owner, _)| *owner == task).is_some() {
            self.alarm.stay_awake();
        }
    }
}
