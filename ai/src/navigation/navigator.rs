//! The trait behind which any kind of route search stands.

use std::task::Poll;

use serde::{Deserialize, Serialize};

use super::{Abilities, Body, Failure, Level, Passage, TerrainId};
use crate::geometry::{Bounds, WallId};
use crate::{Error, Meter, Name, Vec3};

/// What a search is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Request {
    /// Where the route starts.
    pub from: Vec3,
    /// Where it should end.
    pub to: Vec3,
    /// The body's radius, in metres, which decides how near a wall it can start and end. A
    /// [`Planner`](super::Planner) also picks the [navigator](Navigator::widened) by it.
    pub radius: f32,
    /// Whether the closest reachable point will do, when `to` can't be reached.
    pub nearest: bool,
    /// Whether only the cost is wanted, and no points.
    pub cost_only: bool,
    /// Which doors and links the body can pass.
    pub can: Abilities,
    /// Metres a second, at which the time of a door or a link is turned into a cost.
    pub speed: f32,
}

impl Request {
    /// Asks for a route for the default [`Body`].
    pub fn new(from: impl Into<Vec3>, to: impl Into<Vec3>) -> Self {
        let (Body { radius, speed, .. }, can) = (Body::default(), Abilities::default());
        Self {
            from: from.into(),
            to: to.into(),
            radius,
            nearest: false,
            cost_only: false,
            can,
            speed,
        }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        self.from.finite("the start")?;
        self.to.finite("the goal")?;
        super::order::not_negative(self.speed, "the speed")?;
        super::order::not_negative(self.radius, "the radius")
    }
}

/// What a search found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Found {
    /// The cost before smoothing: metres, times the cost of the ground. There is none when the
    /// straight line was taken with no search, which never answers a request for the cost only.
    pub cost: Option<f64>,
}

impl Found {
    /// A route of this cost.
    pub fn new(cost: impl Into<Option<f64>>) -> Self {
        Self { cost: cost.into() }
    }
}

/// Finds routes, one at a time and a slice at a time. A game implements it to plan on its own
/// navmesh. Methods that run in a tick should not allocate.
pub trait Navigator: Send + Sync {
    /// Starts a search, in place of any under way. The request's points are finite.
    fn begin(&mut self, request: &Request);

    /// Goes on with the search for as long as the meter has [`Steps`](crate::Work::Steps) to
    /// [`spend`](Meter::spend).
    ///
    /// If a wall changes meanwhile, finish on the level as it was. The planner checks the answer
    /// against the level as it is, and asks again if need be.
    fn step(&mut self, meter: &mut Meter) -> Poll<Result<Found, Failure>>;

    /// The points of the route just found, both ends included.
    fn route(&self) -> &[Vec3];

    /// Whether the straight line, on ground that costs 1, is plainly the answer. If so the planner
    /// takes it, begins no search and spends no step.
    fn is_direct(&self, _request: &Request) -> bool {
        false
    }

    /// Drops the search under way.
    fn cancel(&mut self) {}

    /// Whether a body may stand at the point.
    fn is_walkable(&self, point: Vec3) -> bool;

    /// Whether a body may walk straight from one point to the other, coming no nearer to a wall
    /// than a route may or than it is at either end.
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool;

    /// The cost of the cheapest route before smoothing, if there is one. It is never called in a
    /// tick, so it may allocate, but it must leave the search under way as it is.
    fn path_cost(&self, from: Vec3, to: Vec3) -> Option<f64>;

    /// The same, for a body that may pass doors and links.
    fn cost_of(&self, request: &Request) -> Option<f64> {
        self.path_cost(request.from, request.to)
    }

    /// Whether heights count. If so, a goal is reached only on its own storey, bodies are steered
    /// [`along`](Self::along) the ground, and their routes may have links and doors.
    fn has_storeys(&self) -> bool {
        false
    }

    /// The ground at a point, on the storey nearest to the height `near`.
    fn ground(&self, _point: Vec3, _near: f32) -> Option<Vec3> {
        None
    }

    /// Where a body ends up that takes a level step, as it rises and falls with the ground. If it
    /// is `confined` it slides along the ground's edge, and otherwise it may pass that.
    fn along(&self, _from: Vec3, to: Vec3, _confined: bool) -> Vec3 {
        to
    }

    /// An actor's capabilities, for [`Request::can`].
    fn abilities(&self, _can: &[Name]) -> Abilities {
        Abilities::default()
    }

    /// The link that a leg of a route is, if it is one.
    fn link(&self, _from: Vec3, _to: Vec3, _can: Abilities) -> Option<Passage> {
        None
    }

    /// The closed door that a body has come to and must open, on its way to the next point of its
    /// route, which `is_last` or not.
    fn door(&self, _from: Vec3, _to: Vec3, _is_last: bool, _can: Abilities) -> Option<Passage> {
        None
    }

    /// What [`Found::cost`] should be for a route with these ends, by a separate and plain method.
    /// It is never called in a tick.
    fn reference_cost(&self, request: &Request) -> Option<f64> {
        self.path_cost(request.from, request.to)
    }

    /// The box that all routes lie in, if there is one. Separation pushes nobody out of it.
    fn floor(&self) -> Option<Bounds> {
        None
    }

    /// Whether a route joins the points, if that is known with no search.
    fn connects(&self, _from: Vec3, _to: Vec3) -> Option<bool> {
        None
    }

    /// Whether the request would get a route, if that is known with no search.
    fn reaches(&self, request: &Request) -> Option<bool> {
        self.connects(request.from, request.to)
    }

    /// Whether a body that leaves its route has room for a short step. It may come nearer to a wall
    /// than routes do, but it must stay out of walls and on its floor.
    fn has_room(&self, from: Vec3, to: Vec3, _radius: f32) -> bool {
        self.is_clear(from, to)
    }

    /// Metres from the point to the nearest wall that stops bodies, if there is one.
    fn clearance(&self, _point: Vec3) -> Option<f64> {
        None
    }

    /// Whether a wall that stops bodies stands between two points, so that `within` is not met.
    fn separates(&self, _from: Vec3, _to: Vec3) -> bool {
        false
    }

    /// Metres that no route is shorter than, if it leads through a wall that has just opened. The
    /// higher it is, the fewer agents search for a short cut in vain.
    fn least_through(&self, _wall: WallId, from: Vec3, to: Vec3) -> f64 {
        from.floor_distance(to)
    }

    /// The radius of the largest body that its routes fit.
    fn largest_radius(&self) -> f32 {
        f32::INFINITY
    }

    /// A navigator for bodies of a larger radius, on the level as it now is. It is asked for as the
    /// first of them is added, and told of each change from then on.
    fn widened(&self, _radius: f32) -> Option<Box<dyn Navigator>> {
        None
    }

    /// Opens or closes a wall, and says whether that can change any route.
    fn set_wall_open(&mut self, _wall: WallId, _open: bool) -> Result<bool, Error> {
        Ok(false)
    }

    /// Whether a wall that has closed is in the way of one leg of a route.
    fn obstructs(&self, _wall: WallId, from: Vec3, to: Vec3) -> bool {
        !self.is_clear(from, to)
    }

    /// Changes the cost of a patch of ground, from 1 to 255. One that has this must also
    /// [`save`](Self::save), since nothing else knows the cost to which a restore must go back.
    fn set_terrain(&mut self, _terrain: TerrainId, _cost: u8) -> Result<(), Error> {
        Ok(())
    }

    /// All that has changed since it was made, the search under way included. If this is empty,
    /// a restore tells it of each door and patch of ground, and that search begins again, so its
    /// route may come later than it first did.
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Adds to `bytes` what [`save`](Self::save) gives. Write it for rollback with no allocation.
    fn save_into(&self, bytes: &mut Vec<u8>) {
        bytes.append(&mut self.save());
    }

    /// Returns to what was saved, or fails and changes nothing. The bytes may be from an earlier
    /// version of the game.
    fn restore(&mut self, _saved: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    /// Metres round the box of one of its level's walls, beyond which the wall obstructs no leg,
    /// and which `least_through` takes a route to come within, unless that ignores the wall.
    #[doc(hidden)]
    fn wall_reach(&self) -> Option<f32> {
        None
    }

    /// The level that it was made from. One that gives it saves nothing that outlives a patch but
    /// the level's doors and terrain.
    #[doc(hidden)]
    fn level(&self) -> Option<&Level> {
        None
    }
}
