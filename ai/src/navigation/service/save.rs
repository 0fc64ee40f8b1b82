//! The service's state, in snapshots and checkpoints.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Navigation;
use crate::base::has_headroom;
use crate::navigation::avoidance::Flat;
use crate::navigation::mover::{Errand, Mover, Pace, Refuges};
use crate::navigation::planner::PlannerState;
use crate::navigation::{Navigator, Route};
use crate::saved::{self, Journey, Note};
use crate::{ActorId, Error, SnapshotFault, Tick, Vec3};

/// All of a [`Navigation`] that changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct NavigationState {
    planner: PlannerState,
    wide_search: Vec<u8>,
    movers: Vec<Option<Mover>>,
    pace: Pace,
    out_of_room: u64,
    openings: u32,
}

impl NavigationState {
    pub(crate) fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.movers.iter().flatten().map(|mover| mover.id)
    }
}

/// For the same bits.
impl Navigation {
    pub(crate) fn save(&self) -> NavigationState {
        let Self { pace, out_of_room, openings, .. } = *self;
        let (planner, movers) = (self.planner.save(), self.movers.clone());
        let mut wide_search = Vec::new();
        self.save_wide_search(&mut wide_search);
        NavigationState { planner, wide_search, movers, pace, out_of_room, openings }
    }

    /// Adds the search under way, if that is for a body too wide for the game's own navigator.
    pub(crate) fn save_wide_search(&self, bytes: &mut Vec<u8>) {
        self.planner.save_wide_search(bytes);
    }

    fn admit_all(&mut self) {
        self.movers.iter().flatten().for_each(|mover| self.planner.admit(mover.body.radius));
    }

    /// Returns to what was saved, or fails and changes nothing.
    pub(crate) fn restore(&mut self, state: NavigationState) -> Result<(), Error> {
        let NavigationState { planner, wide_search, movers, pace, out_of_room, openings } = state;
        let fits = |(slot, mover): (usize, &Option<Mover>)| {
            mover.as_ref().is_none_or(|it| it.id.slot() == slot && it.body.validate().is_ok())
        };
        let counts = movers.iter().flatten().map(|mover| mover.plans);
        if !movers.iter().enumerate().all(fits)
            || !has_headroom(counts.chain([out_of_room]))
            || !pace.is_sound()
        {
            return Err(SnapshotFault::Damaged.into());
        }
        self.planner.restore(planner, movers.len())?;
        self.separating = movers.iter().flatten().filter(|it| it.body.separation.is_some()).count();
        self.solid = movers.iter().flatten().filter(|it| it.body.solid).count();
        (self.movers, self.pace, self.out_of_room) = (movers, pace, out_of_room);
        self.openings = openings;
        self.admit_all();
        self.planner.restore_wide_search(&wide_search);
        self.awake.clear();
        self.make_room();
        (0..self.movers.len()).for_each(|slot| self.wake(slot));
        Ok(())
    }

    /// Becomes as the other is, in its own storage. It keeps its navigator as that is.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        let Self {
            planner,
            movers,
            awake,
            separating,
            crowd: _,
            solid,
            throng: _,
            pace,
            out_of_room,
            openings,
            concerns: _,
        } = other;
        self.planner.copy_from(planner);
        self.movers.clone_from(movers);
        self.awake.clone_from(awake);
        (self.separating, self.pace, self.out_of_room) = (*separating, *pace, *out_of_room);
        (self.openings, self.solid) = (*openings, *solid);
        self.make_room();
    }

    /// As [`copy_from`](Self::copy_from), with what the other's navigator saved, if it had one. If
    /// this one refuses that, nothing changes.
    pub(crate) fn roll_back(
        &mut self,
        to: &Self,
        navigator: Option<&[u8]>,
        wide_search: &[u8],
    ) -> Result<(), Error> {
        let has_search = self.planner.restore_navigator(navigator, &to.planner.alterations)?;
        self.copy_from(to);
        self.planner.keep_search(has_search);
        self.admit_all();
        self.planner.restore_wide_search(wide_search);
        Ok(())
    }
}

/// By name.
impl Navigation {
    pub(crate) fn describe_level(&self) -> saved::Level {
        let describe = |navigator: &dyn Navigator| self.planner.alterations.describe(navigator);
        self.navigator().map(describe).unwrap_or_default()
    }

    /// Takes the navigator of the service that this one replaces, and goes on from the tick `now`.
    pub(crate) fn revive(
        &mut self,
        old: &mut Self,
        level: &saved::Level,
        (now, out_of_room): (Tick, u64),
        note: Note<'_>,
    ) {
        self.planner.revive(&mut old.planner, level, note);
        let has_storeys = self.has_storeys();
        self.movers.iter_mut().flatten().for_each(|mover| mover.set_storeys(has_storeys));
        self.admit_all();
        self.make_room();
        (self.pace.now, self.out_of_room) = (now, out_of_room);
    }

    pub(crate) fn journey(&self, actor: ActorId) -> Journey {
        self.mover(actor).map_or(Journey::Idle, Mover::journey)
    }

    /// Goes on with a journey, which keeps its velocity until the next tick has planned it again.
    /// One that follows points needs them, and their speed.
    pub(crate) fn resume(
        &mut self,
        actor: ActorId,
        journey: Journey,
        velocity: Vec3,
        path: Option<(Arc<Route>, Option<f32>)>,
    ) -> Result<(), Error> {
        let pace = self.pace;
        self.mover_mut(actor)?.resume(journey, velocity, path, &pace)?;
        self.wake(actor.slot());
        Ok(())
    }

    /// Holds a resumed journey to the routes that [`go_near`](Self::go_near) takes.
    pub(crate) fn resume_near(
        &mut self,
        actor: ActorId,
        centre: Vec3,
        metres: f64,
    ) -> Result<(), Error> {
        self.mover_mut(actor).map(|mover| mover.resume_errand(Errand::Near(centre, metres)))
    }

    /// Holds a resumed journey to the routes that [`flee`](Self::flee) takes.
    pub(crate) fn resume_flight(
        &mut self,
        actor: ActorId,
        threat: Vec3,
        away: Vec3,
        distance: f32,
    ) -> Result<(), Error> {
        let errand = Errand::Flee(Refuges::new(threat, away, distance).chosen());
        self.mover_mut(actor).map(|mover| mover.resume_errand(errand))
    }

    pub(crate) fn speed(&self, actor: ActorId) -> f32 {
        self.mover(actor).map_or(0.0, |mover| mover.body.speed)
    }

    pub(crate) fn set_momentum(&mut self, actor: ActorId, velocity: Vec3) -> Result<(), Error> {
        let mover = self.mover_mut(actor)?;
        if mover.body.has_heft() {
            (mover.velocity, mover.momentum) =
                (velocity.finite("the velocity")?, Flat::of(velocity));
        }
        Ok(())
    }

    pub(crate) fn set_plans(&mut self, actor: ActorId, plans: u64) -> Result<(), Error> {
        self.mover_mut(actor).map(|mover| mover.plans = plans)
    }
}
