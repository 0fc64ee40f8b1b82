//! A mover's order, as the named model holds it.

use std::sync::Arc;

use super::{Errand, Mover, Order, Pace, Rail, Trip};
use crate::navigation::{Failure, Goal, Route, Status};
use crate::saved::{self, Journey};
use crate::{Error, SnapshotFault, Vec3};

const FAILURES: [Failure; 8] = [
    Failure::StartBlocked,
    Failure::GoalBlocked,
    Failure::NoRoute,
    Failure::TooLong,
    Failure::NoRoom,
    Failure::Stalled,
    Failure::NoNavigator,
    Failure::TooFar,
];

impl From<Goal> for saved::Goal {
    fn from(Goal { to, within, across, speed, nearest, chase }: Goal) -> Self {
        Self { to, within, across, speed, nearest, chase }
    }
}

impl From<saved::Goal> for Goal {
    fn from(saved::Goal { to, within, across, speed, nearest, chase }: saved::Goal) -> Self {
        Self { to, within, across, speed, nearest, chase }
    }
}

impl Mover {
    pub(in crate::navigation) fn journey(&self) -> Journey {
        match (&self.order, self.status) {
            (Order::Go(trip), _) => {
                Journey::Going { goal: trip.goal.into(), arrived: trip.told_arrival }
            }
            (Order::Follow(rail), _) => Journey::Following { along: rail.along, start: rail.start },
            (Order::None, Status::Arrived) => Journey::Arrived,
            (Order::None, Status::Failed(failure)) => Journey::Failed(failure.name().into()),
            (Order::None, _) => Journey::Idle,
        }
    }

    /// Takes in whether its navigator has storeys, which one that was resumed could not know.
    pub(in crate::navigation) fn set_storeys(&mut self, has_storeys: bool) {
        self.has_storeys = has_storeys;
        if let Order::Follow(rail) = &mut self.order {
            rail.is_on_the_ground = has_storeys && Rail::has_no_heights(&rail.route);
        }
    }

    /// Says which routes will do for a journey that has been resumed.
    pub(in crate::navigation) fn resume_errand(&mut self, errand: Errand) {
        if let Order::Go(trip) = &mut self.order {
            trip.errand = errand;
        }
    }

    pub(in crate::navigation) fn resume(
        &mut self,
        journey: Journey,
        velocity: Vec3,
        path: Option<(Arc<Route>, Option<f32>)>,
        pace: &Pace,
    ) -> Result<(), Error> {
        match (journey, path) {
            (Journey::Going { goal, arrived }, _) => {
                Goal::from(goal).validate()?;
                let trip = Trip { told_arrival: arrived, ..Trip::new(goal.into(), Errand::Any) };
                self.set_order(Order::Go(trip), Status::Planning);
            }
            (Journey::Following { along, start }, Some((route, speed))) => {
                let before = start.finite("the start")?.distance(route.points()[0]);
                if !along.is_finite() {
                    return Err(SnapshotFault::Damaged.into());
                }
                let along = along.clamp(-before, route.length());
                let is_on_the_ground = self.has_storeys && Rail::has_no_heights(&route);
                let rail = Rail { route, speed, along, start, is_on_the_ground };
                // The body takes the stride of the last tick before the next looks at it.
                let stride = f64::from(speed.unwrap_or(self.body.speed)) * pace.seconds();
                let aim = (rail.point_at(along + stride), stride.min(rail.left()));
                self.set_order(Order::Follow(rail), Status::Moving);
                self.headway.aim = Some(aim);
            }
            (Journey::Arrived, _) => self.set_order(Order::None, Status::Arrived),
            (Journey::Failed(word), _) => {
                let failure = FAILURES.into_iter().find(|failure| word == failure.name());
                self.set_order(Order::None, Status::Failed(failure.unwrap_or(Failure::Game(word))));
            }
            (Journey::Idle | Journey::Following { .. }, _) => {}
        }
        if !matches!(self.order, Order::None) {
            self.velocity = velocity.finite("the velocity")?;
            self.heading = Vec3::ZERO.heading_to(velocity);
        }
        Ok(())
    }
}
