//! The planner's state, in snapshots and checkpoints.

use serde::{Deserialize, Serialize};

use super::{Place, Planner, Pool, Queue, Sizes};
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
        let (navigator, saved) = match (self.navigators.own.as_deref_mut(), saved) {
            (Some(navigator), Some(saved)) => (navigator, saved),
            (None, None) => return Ok(false),
            _ => return Err(SnapshotFault::OtherLevel.into()),
        };
        navigator.restore(saved)?;
        if saved.is_empty() {
            self.alterations.turn_into(alterations, navigator);
        }
        for (_, wider) in &mut self.navigators.wider {
            wider.cancel();
            self.alterations.turn_into(alterations, wider.as_mut());
        }
        Ok(!saved.is_empty())
    }

    /// The radius of the body whose search is under way, if it has a navigator of its own.
    fn wide_search(&self) -> Option<f32> {
        let first = self.queue.first.filter(|_| self.queue.begun)?;
        let Place::Queued { request, .. } = self.queue.places[first as usize] else { return None };
        self.navigators.is_wide(request.radius).then_some(request.radius)
    }

    /// Adds what that navigator saves. The others have nothing to save but doors and terrain.
    pub(in crate::navigation) fn save_wide_search(&self, bytes: &mut Vec<u8>) {
        if let Some(navigator) = self.wide_search().and_then(|radius| self.navigators.get(radius)) {
            navigator.save_into(bytes);
        }
    }

    /// Goes on with that search, or has it begin again.
    pub(in crate::navigation) fn restore_wide_search(&mut self, saved: &[u8]) {
        if let Some(navigator) = self.wide_search().and_then(|it| self.navigators.get_mut(it)) {
            self.queue.begun = !saved.is_empty() && navigator.restore(saved).is_ok();
        }
    }

    pub(in crate::navigation) fn keep_search(&mut self, keep: bool) {
        self.queue.begun &= keep;
    }

    pub(in crate::navigation) fn copy_from(&mut self, other: &Self) {
        let Self { navigators: _, capacity: _, alterations, queue, routes } = other;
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
        self.navigators = old.navigators.own.take().map(Sizes::new).unwrap_or_default();
        self.alterations = std::mem::take(&mut old.alterations);
        match self.navigators.own.as_deref_mut() {
            Some(navigator) => self.alterations.revive(level, navigator, note),
            None if level.doors.is_empty() && level.terrain.is_empty() => {}
            None => note(Thing::Navigator, "", Fate::Dropped),
        }
    }
}
