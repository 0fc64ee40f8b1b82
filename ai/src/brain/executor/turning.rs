//! The tasks that turn an agent: `face` and `look_around`.

use serde::{Deserialize, Serialize};

use super::{Agent, Executor, Scope, Status, Watch};
use crate::brain::Reason;
use crate::brain::definition::{Face, NodeId, Span};
use crate::{Rate, Tick, Vec3};

/// Degrees off a point within which an agent faces it.
const FACING: f64 = 0.01;

/// Where a task has an agent look, in place of the way that it travels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Gaze {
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
    pub(super) fn aim(&mut self, task: NodeId, gaze: Gaze, fresh: bool) {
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

impl Executor<'_> {
    pub(super) fn look_around(&mut self, id: NodeId, span: Span, fresh: bool) -> Status {
        let at = self.nodes[id].at;
        let status = self.wait(at, span, fresh);
        if fresh || self.scope.agent.gaze.is_none() {
            let circle = Gaze::Circle(self.scope.agent.pose.facing(), self.now(), self.words[at]);
            self.scope.aim(id, circle, fresh);
        }
        status
    }

    pub(super) fn face(&mut self, id: NodeId, face: &Face, fresh: bool) -> Status {
        let Some(point) = face.toward.root().point(&self.scope.knowledge()) else {
            return self.fail(Reason::NoPoint);
        };
        if !face.keep {
            self.scope.alarm.watch(Watch::POSE);
            let pose = self.scope.agent.pose;
            let heading = pose.position().heading_to(point);
            if heading.is_none_or(|heading| pose.facing().turn_to(heading).abs() <= FACING) {
                return Status::Done;
            }
        }
        self.scope.aim(id, Gaze::Toward(point), fresh);
        Status::Running
    }
}
