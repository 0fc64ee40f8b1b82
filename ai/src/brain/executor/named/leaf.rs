//! What a task with no children is given, to go on from a snapshot.

use std::sync::Arc;

use super::Revival;
use crate::brain::definition::{NodeId, Span};
use crate::brain::executor::{Driver, Gaze, Program};
use crate::navigation::Route;
use crate::saved::{self, Fate, Journey, Thing};
use crate::{Error, Tick, Vec3};

pub(in crate::brain) struct Reviving<'a, 'r> {
    pub(in crate::brain) revival: &'r mut Revival<'a>,
    pub(in crate::brain) program: &'r Program,
    pub(in crate::brain) saved: &'r saved::Task,
    /// The order that it had given the body, until that is resumed. The task may change it first.
    pub(in crate::brain) journey: Option<Journey>,
    /// The tick in which its turn in a circle ends, if it was making one.
    pub(in crate::brain) circle_ends: Tick,
    id: NodeId,
}

impl Revival<'_> {
    /// Says whether it goes on. If not, it starts again at the next decision.
    pub(super) fn leaf(
        &mut self,
        program: &Program,
        id: NodeId,
        saved: &saved::Task,
        words: &mut [u64],
    ) -> Result<bool, Error> {
        let (node, journey) = (&program.definition().nodes[id], saved.journey);
        let mut it = Reviving { revival: self, program, saved, journey, circle_ends: 0, id };
        if !node.leaf().map_or(Ok(false), |leaf| leaf.revive(&mut it, &mut words[node.at..]))? {
            return Ok(false);
        }
        it.resume_journey(None)?;
        let gaze = match saved.gaze {
            None => return Ok(true),
            Some(saved::Gaze::Toward(point)) => Gaze::Toward(point.finite("the point")?),
            Some(saved::Gaze::Circle { facing, since }) => {
                let since = it.revival.times.past(since);
                Gaze::Circle(facing.finite("the facing")?, since, it.circle_ends)
            }
        };
        self.agent.gaze = Some((id, gaze));
        Ok(true)
    }
}

impl Reviving<'_, '_> {
    /// The tick in which its saved timer ends, now that it has this length.
    pub(in crate::brain) fn timer(&self, span: Span) -> Option<Tick> {
        Some(self.revival.times.end(self.saved.timer?, self.program.ticks(span)))
    }

    /// Its saved point, at the agent's height.
    pub(in crate::brain) fn point(&self) -> Result<Option<Vec3>, Error> {
        let height = self.revival.agent.pose.position().y;
        self.saved.point.map(|point| Ok(point.finite("the point")?.with_y(height))).transpose()
    }

    /// Gives the task the body and the body its order, if it had one, and says whether it had.
    pub(in crate::brain) fn resume_journey(
        &mut self,
        path: Option<(Arc<Route>, Option<f32>)>,
    ) -> Result<bool, Error> {
        let Some(journey) = self.journey.take() else { return Ok(false) };
        let Revival { id, agent, services, velocity, note, .. } = &mut *self.revival;
        agent.driver = Driver::Task(self.id);
        services.navigation.resume(*id, journey, *velocity, path)?;
        let activity = self.program.definition().nodes[self.id].activity;
        if let (Journey::Going { .. }, Some(task)) = (journey, activity) {
            note(Thing::Route, task.name.as_str(), Fate::Restarted);
        }
        Ok(true)
    }
}
