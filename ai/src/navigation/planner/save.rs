//! The planner's state, in snapshots and checkpoints.

use serde::{Deserialize, Serialize};

use super::{Planner, Pool, Queue};
use crate::navigation::Navigator;
use crate::navigation::alterations::Alterations;
use crate::saved::{self, Fate, Note, Thing};
use crate::{Error, SnapshotFault, Vec3};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::navigation) struct PlannerState {
    navigator: Option<Vec<u8>>,
    alterations: Alterations,
    queue: Queue,
    routes: Vec<Vec<Vec3>>,
}

impl Planner {
    pub(in crate::navigation) fn save(&self) -> PlannerState {
        PlannerState {
            navigator: self.navigator().map(Navigator::save),
            alterations: self.alterations.clone(),
            queue: self.queue.clone(),
            routes: (0..self.queue.agents.len()).map(|slot| self.points(slot).to_vec()).collect(),
        }
    }

    pub(in crate::navigation) fn restore(
        &mut self,
        state: PlannerState,
        slots: usize,
    ) -> Result<(), Error> {
        let mut routes = Pool::default();
        routes.grow_to(slots);
        let whole = state.queue.is_whole(slots)
            && state.routes.len() == slots
            && state.routes.iter().enumerate().all(|(slot, route)| routes.set(slot, route));
        if !whole {
            return Err(SnapshotFault::Damaged.into());
        }
        let has_search = self.restore_navigator(state.navigator.as_deref(), &state.alterations)?;
        (self.queue, self.routes, self.alterations) = (state.queue, routes, state.alterations);
        self.keep_search(has_search);
        Ok(())
    }

    /// Says whether the navigator has the search that was under way. One that saves nothing does
    /// not, and is told of each door.
    pub(in crate::navigation) fn restore_navigator(
        &mut self,
        saved: Option<&[u8]>,
        alterations: &Alterations,
    ) -> Result<bool, Error> {
        let (navigator, saved) = match (self.navigator.as_deref_mut(), saved) {
            (Some(navigator), Some(saved)) => (navigator, saved),
            (None, None) => return Ok(false),
            _ => return Err(SnapshotFault::OtherLevel.into()),
        };
        navigator.restore(saved)?;
        if saved.is_empty() {
            self.alterations.turn_into(alterations, navigator);
        }
        Ok(!saved.is_empty())
    }

    pub(in crate::navigation) fn keep_search(&mut self, keep: bool) {
        self.queue.begun &= keep;
    }

    pub(in crate::navigation) fn copy_from(&mut self, other: &Self) {
        let Self { navigator: _, capacity: _, alterations, queue, routes } = other;
        self.alterations.clone_from(alterations);
        self.queue.clone_from(queue);
        self.routes.copy_from(routes);
    }

    pub(in crate::navigation) fn revive(
        &mut self,
        old: &mut Self,
        level: &saved::Level,
        note: Note<'_>,
    ) {
        self.navigator = old.navigator.take();
        self.alterations = std::mem::take(&mut old.alterations);
        match self.navigator.as_deref_mut() {
            Some(navigator) => self.alterations.revive(level, navigator, note),
            None if level.doors.is_empty() && level.terrain.is_empty() => {}
            None => note(Thing::Navigator, "", Fate::Dropped),
        }
    }
}
