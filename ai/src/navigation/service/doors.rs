//! Telling movers that a wall has opened or closed.

use super::Navigation;
use crate::Error;
use crate::geometry::WallId;
use crate::geometry::discs::Discs;
use crate::navigation::PlanCause;
use crate::navigation::mover::Mover;
use crate::navigation::planner::{Planner, Ticket};

/// After this many walls have moved, and nothing else, it pays to index the movers.
const FEW: u32 = 3;

/// Which movers a wall can matter to, so that each of many doors need not visit them all.
#[derive(Debug, Default)]
pub(super) struct Concerns {
    /// How many walls have moved since anything else changed, and whether any of them opened.
    moved: u32,
    has_opened: bool,
    /// Each mover's [`concern`](Mover::concern), once more than a few have moved.
    discs: Discs,
}

impl Concerns {
    /// Makes room for this many movers. It may allocate.
    pub(super) fn grow_to(&mut self, movers: usize) {
        self.discs.reserve(movers);
    }

    /// A mover or its route may have changed.
    #[inline]
    pub(super) fn forget(&mut self) {
        self.moved = 0;
    }
}

impl Navigation {
    pub(crate) fn is_wall_open(&self, wall: WallId) -> bool {
        self.planner.is_wall_open(wall)
    }

    /// Opens or closes a wall. Only agents whose way it closes plan again, and those for whom it
    /// opens one that is clearly shorter or ends nearer to their goal.
    pub fn set_wall_open(&mut self, wall: WallId, open: bool) -> Result<(), Error> {
        if !self.planner.set_wall_open(wall, open)? {
            return Ok(());
        }
        self.openings = self.openings.wrapping_add(open.into());
        let Self { concerns, movers, planner, .. } = self;
        // Some heed any opening, however far off. The first tells them all that they need to know.
        concerns.has_opened &= concerns.moved > 0;
        let is_first = open && !std::mem::replace(&mut concerns.has_opened, true);
        concerns.moved = concerns.moved.saturating_add(1);
        if concerns.moved == FEW + 1 && planner.has_walls() {
            let discs = movers.iter().flatten().filter_map(|mover| {
                let metres = mover.concern(planner.points(mover.id.slot()))?;
                Some((mover.id.slot() as u32, mover.position, metres as f32))
            });
            concerns.discs.rebuild(1.0, discs);
        }
        let Some(sway) = planner.sway(wall).filter(|_| concerns.moved > FEW && !is_first) else {
            let Self { awake, movers, planner, .. } = self;
            super::visit_awake(awake, movers, |mover| tell(mover, planner, wall, open));
            return Ok(());
        };
        let centre = sway.min + (sway.max - sway.min) * 0.5;
        concerns.discs.near(centre, centre.floor_distance(sway.max), |slot| {
            movers[slot as usize].iter_mut().for_each(|mover| tell(mover, planner, wall, open));
        });
        Ok(())
    }
}

fn tell(mover: &mut Mover, planner: &mut Planner, wall: WallId, open: bool) {
    let (slot, ticket) = (mover.id.slot(), Ticket::route(mover.id.slot()));
    let Some(navigator) = planner.navigator_for(mover.body.radius) else { return };
    let (route, has_begun) = (planner.points(slot), planner.has_begun(ticket));
    if open {
        mover.door_opened(wall);
    }
    if open && (has_begun || !planner.is_queued(ticket)) {
        mover.wall_opened(wall, route, has_begun, navigator);
    } else if !open && mover.way(route).any(|(a, b)| navigator.obstructs(wall, a, b)) {
        mover.drop_route(PlanCause::WallClosed);
        planner.drop_route(slot);
    }
}
