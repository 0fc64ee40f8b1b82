//! What navigation reports.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Way;
use crate::geometry::WallId;
use crate::{Name, Vec3};

/// Something that happened to an agent's movement.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RouteEvent {
    /// It has a new route.
    #[non_exhaustive]
    Planned {
        /// Why it asked for one.
        cause: PlanCause,
        /// The route's first point.
        from: Vec3,
        /// The route's last point.
        to: Vec3,
        /// Metres.
        length: f64,
        /// See [`Found::cost`](super::Found::cost).
        cost: Option<f64>,
    },
    /// It is where it was sent. A chase says so at most once for each route.
    #[non_exhaustive]
    Arrived {
        /// Where it stands.
        at: Vec3,
    },
    /// It has stepped onto a link, or stopped to open a door.
    #[non_exhaustive]
    Passing {
        /// The link or the door.
        way: Way,
        /// The link's far end, or the point past the door that it is heading for.
        to: Vec3,
    },
    /// It has taken its time over a door. The game must now open that, and say so with
    /// `set_wall_open`.
    #[non_exhaustive]
    Opened {
        /// The door.
        wall: WallId,
    },
    /// It gave up.
    #[non_exhaustive]
    Failed {
        /// Why.
        reason: Failure,
        /// Where it was sent.
        to: Vec3,
    },
}

/// Why a route was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PlanCause {
    /// The agent was sent somewhere.
    Order,
    /// The goal has moved, or the old route no longer leads to it.
    GoalMoved,
    /// A wall closed across the old route.
    WallClosed,
    /// The agent was put somewhere else.
    Teleported,
    /// A wall opened, and the new route is clearly shorter or ends nearer to the goal.
    WallOpened,
    /// The body was pushed to where it has no straight way to the route's next point.
    LostWay,
}

/// Why an agent can't get somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Failure {
    /// It stands in a wall, off the floor, or where no walkable point is in reach.
    StartBlocked,
    /// The goal is such a place.
    GoalBlocked,
    /// Nothing joins the two.
    NoRoute,
    /// The route would have more than [`Route::MAX_POINTS`](super::Route::MAX_POINTS) points.
    TooLong,
    /// Other routes fill the storage that all share.
    NoRoom,
    /// It made no headway for two seconds.
    Stalled,
    /// No navigator was set to plan with.
    NoNavigator,
    /// The route to a point that `wander` picked would leave its area, so it picks another.
    TooFar,
    /// The game's task for a link or a door failed, for this reason.
    Game(Name),
}

impl Failure {
    /// The word that stands for it in a brain or a scenario.
    pub fn name(self) -> &'static str {
        match self {
            Self::StartBlocked => "start_blocked",
            Self::GoalBlocked => "goal_blocked",
            Self::NoRoute => "no_route",
            Self::TooLong => "too_long",
            Self::NoRoom => "no_room",
            Self::Stalled => "stalled",
            Self::NoNavigator => "no_navigator",
            Self::TooFar => "too_far",
            Self::Game(reason) => reason.as_str(),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// How an agent's latest order stands. An end stays until the next order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// It has none.
    #[default]
    Idle,
    /// It stands and waits for a route.
    Planning,
    /// It is on its way.
    Moving,
    /// It is there. A chase sets off again when its goal moves away.
    Arrived,
    /// It gave up.
    Failed(Failure),
}
