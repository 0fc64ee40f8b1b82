//! Why a route failed, and how one stands.

use stakeout_ai::geometry::{Channel, STOREY, WallId};
use stakeout_ai::navigation::{Failure, PlanCause, RouteEvent, Way};
use stakeout_ai::{EventKind, Vec3, Work};

use super::past::Topic;
use super::{Witness, indented};
use crate::body::ActorBody;
use crate::frame::Frame;
use crate::judge::Scene;
use crate::judge::wording::rounded;
use crate::scenario::Search;
use crate::text::{Metres, Point, counted};

/// Metres from a wall at which a body counts as pressed against it.
const TOUCH: f64 = 0.02;

/// Metres from its goal at which a body may be thought to have arrived.
const CLOSE_BY: f64 = 2.0;

const MOST_POINTS: usize = 8;

/// The nearest wall that stops bodies, if one is that near, and its distance.
fn nearest(frame: &dyn Frame, point: Vec3, within: f64) -> Option<(WallId, f64)> {
    let walls = frame.walls();
    walls.nearest(point, within, |wall| walls.blocks(wall, Channel::Movement))
}

/// The solid actor that holds a body up.
pub(in crate::judge) fn held_up(frame: &dyn Frame, body: &ActorBody) -> Option<String> {
    let steered = frame.runtime().and_then(|it| it.navigation().held_up_by(body.id));
    let touches = |other: &&ActorBody| {
        let reach = f64::from(body.radius + other.radius) + TOUCH;
        body.is_solid
            && other.is_solid
            && other.id != body.id
            && other.position().distance(body.position()) < reach
    };
    let other = steered.and_then(|(other, _)| frame.body(other.slot()));
    let other = other.or_else(|| frame.bodies().iter().flatten().find(touches))?;
    let kind = &frame.scenario().actors[other.id.slot()].kind;
    let why = match () {
        () if kind.speed == 0.0 => ", which can't make way, as its `speed` is 0",
        () if !other.enabled => ", which can't make way, as it is disabled",
        () if kind.avoid.is_none() => ", which does not make way, as it has `avoid: false`",
        () => "",
    };
    let name = frame.scenario().actors[other.id.slot()].name;
    Some(format!("it is held up by {name} at {}{why}", Point(other.position())))
}

/// The body or the wall that a body is pressed against.
pub(in crate::judge) fn obstacle(frame: &dyn Frame, body: &ActorBody) -> Option<String> {
    held_up(frame, body).or_else(|| wall_in_the_way(frame, body))
}

fn wall_in_the_way(frame: &dyn Frame, body: &ActorBody) -> Option<String> {
    let scenario = frame.scenario();
    let radius = f64::from(scenario.actors[body.id.slot()].kind.radius);
    let (wall, _) = nearest(frame, body.position(), radius + TOUCH)?;
    let is_unmapped = wall.index().is_some_and(|index| scenario.world.walls.list()[index].unmapped);
    let unknown = if is_unmapped { ", which is `unmapped`, so routes lead through it" } else { "" };
    Some(format!("it is pressed against {}{unknown}", scenario.world.describe(wall)))
}

/// The metres that an actor's routes keep from walls, and the setting that asks for them.
fn berth(scene: Scene<'_>, actor: Option<usize>) -> (f32, &'static str) {
    let clearance = scene.scenario().world.navigation.clearance;
    let radius = actor.map_or(0.0, |actor| scene.scenario().actors[actor].kind.radius);
    if radius > clearance { (radius, "radius") } else { (clearance, "clearance") }
}

/// Why no route can end at a point, if the level shows why.
fn unwalkable(scene: Scene<'_>, actor: Option<usize>, point: Vec3) -> Option<String> {
    let (world, at) = (&scene.scenario().world, Point(point));
    if !world.floor.contains(point) {
        return Some(format!(
            "{at} is off the floor, which runs from {} to {}",
            Point(world.floor.min),
            Point(world.floor.max)
        ));
    }
    if scene.navigator(actor)?.is_walkable(point) {
        return None;
    }
    let ground = world.ground(point, point.y).or(world.has_floor.then(|| point.with_y(0.0)));
    match ground.filter(|_| world.navigation.kind == Search::Mesh) {
        None if !world.has_floor => return Some(format!("{at} has no floor over or under it")),
        Some(ground) if point.has_height() && !(-0.6..STOREY).contains(&(point.y - ground.y)) => {
            return Some(format!(
                "{at} is on no storey: the nearest floor there is at a height of {}",
                Metres(ground.y.into())
            ));
        }
        _ => {}
    }
    let (point, (berth, key)) = (world.grounded(point, 0.0), berth(scene, actor));
    let reach = f64::from(berth + world.navigation.cell);
    Some(match nearest(scene.frame, point, reach) {
        Some((wall, 0.0)) => format!("{at} is inside {}", world.describe(wall)),
        Some((wall, metres)) => format!(
            "{at} is {} m from {}, and routes keep a `{key}` of {berth} m",
            rounded(metres, 2),
            world.describe(wall),
        ),
        None if world.walls.has_faces() => {
            format!("{at} is too near an edge, too steep, or has too little headroom")
        }
        None => format!("{at} is too near the floor's edge"),
    })
}

fn no_way(scene: Scene<'_>, actor: Option<usize>, from: Vec3, to: Vec3) -> Vec<String> {
    if scene.scenario().world.navigation.kind == Search::Mesh {
        let apart = format!("no way leads from {} to {}", Point(from), Point(to));
        return [apart].into_iter().chain(super::obstacle::cause(scene, actor, from, to)).collect();
    }
    if to.y - from.y >= STOREY && from.floor_distance(to) <= CLOSE_BY {
        return vec![format!(
            "{} is {} m overhead, and this world has one floor",
            Point(to),
            Metres((to.y - from.y).into())
        )];
    }
    let hit = scene.frame.walls().first_hit(from, to, Channel::Movement, &[]);
    let hit = hit.map(|hit| {
        format!(
            "the straight line meets {} at {}",
            scene.scenario().world.describe(hit.wall),
            Point(hit.at)
        )
    });
    let (berth, key) = berth(scene, actor);
    let apart = format!(
        "no way from {} to {} keeps the `{key}` of {berth} m from walls",
        Point(from),
        Point(to)
    );
    [apart].into_iter().chain(hit).collect()
}

/// The wall that stands between a body and a goal that is close by.
fn barrier(scene: Scene<'_>, body: &ActorBody) -> Option<String> {
    let (here, goal) = (body.position(), scene.navigation()?.goal(body.id)?);
    let hit = scene.frame.walls().first_hit(here, goal, Channel::Movement, &[])?;
    (here.floor_distance(goal) <= CLOSE_BY).then(|| {
        let wall = scene.scenario().world.describe(hit.wall);
        format!("{wall} is between it and its goal; `within` needs a clear line, or `across: true`")
    })
}

/// Why the actor's route has failed in this tick.
pub(super) fn setback(scene: Scene<'_>, actor: usize, reason: Failure, to: Vec3) -> Vec<String> {
    let Some(body) = scene.body(actor) else { return Vec::new() };
    let here = body.position();
    match reason {
        Failure::StartBlocked => unwalkable(scene, Some(actor), here).into_iter().collect(),
        Failure::GoalBlocked => {
            let has_storeys = scene.frame.walls().has_faces();
            let cause =
                has_storeys.then(|| super::obstacle::cause(scene, Some(actor), here, to)).flatten();
            unwalkable(scene, Some(actor), to).into_iter().chain(cause).collect()
        }
        Failure::Game(_) => vec!["the game's task for a link or a door failed".to_owned()],
        Failure::NoRoute => no_way(scene, Some(actor), here, to),
        Failure::TooFar => vec!["the way there leaves the area that it wanders in".to_owned()],
        Failure::Stalled => {
            let span = if held_up(scene.frame, body).is_some() { "" } else { " for 2 s" };
            let stalled = format!("it made no headway{span} at {}", Point(here));
            [stalled].into_iter().chain(obstacle(scene.frame, body)).collect()
        }
        _ => Vec::new(),
    }
}

impl Witness<'_> {
    /// Whether a route joins two points, and why not.
    pub(super) fn way(self, actor: Option<usize>, from: Vec3, to: Vec3) -> Vec<String> {
        let scene = self.scene;
        if let Some(cost) = scene.path_cost(actor, from, to) {
            let (cost, straight) = (rounded(cost, 4), rounded(from.floor_distance(to), 4));
            return vec![format!(
                "the cheapest route from {} to {} costs {cost}; they are {straight} m apart",
                Point(from),
                Point(to)
            )];
        }
        let ends: Vec<_> =
            [from, to].into_iter().filter_map(|end| unwalkable(scene, actor, end)).collect();
        let more = if scene.is_reachable(actor, from, to) {
            vec!["a route joins such an end to walkable ground, but `path_cost` does not".into()]
        } else if ends.is_empty() || scene.frame.walls().has_faces() {
            no_way(scene, actor, from, to)
        } else {
            Vec::new()
        };
        [ends, more].concat()
    }

    pub(super) fn nearest_wall(self, point: Vec3) -> Vec<String> {
        let walls = self.scene.frame.walls();
        vec![match walls.nearest(point, f64::INFINITY, |wall| !walls.is_open(wall)) {
            Some((wall, _)) => format!(
                "the nearest to {} is {}",
                Point(point),
                self.scene.scenario().world.describe(wall)
            ),
            None => "there is no closed wall".to_owned(),
        }]
    }

    /// Where the actor is bound, or how its last journey ended.
    pub(super) fn journey(self, actor: usize) -> Vec<String> {
        let scene = self.scene;
        let (name, Some(body)) = (scene.name(actor), scene.body(actor)) else {
            return vec![format!("{} does not exist", scene.name(actor))];
        };
        let mut lines = Vec::new();
        if scene.navigation().is_some_and(|it| it.is_waiting(body.id)) {
            let limit = scene.limit(Work::Steps).map(|limit| format!(" (`steps: {limit}`)"));
            lines.push(format!("{name} is waiting for the planner{}", limit.unwrap_or_default()));
        }
        lines.extend(scene.route(actor).and_then(|_| held_up(scene.frame, body)));
        if let Some(crossing) = scene.navigation().and_then(|it| it.crossing(body.id)) {
            let doing = match crossing.passage.way {
                Way::Link(link) => format!("on the link `{link}`"),
                Way::Door(door) => format!("opening {}", scene.scenario().world.describe(door)),
            };
            let task = crossing
                .passage
                .call
                .map(|task| format!(", by the task `{task}`"))
                .unwrap_or_default();
            lines.push(format!(
                "{name} has been {doing} since {}{task}",
                scene.instant(crossing.since)
            ));
        }
        if let Some(route) = scene.route(actor) {
            let points: Vec<_> =
                route.iter().take(MOST_POINTS).map(|&it| Point(it).to_string()).collect();
            let more = if route.len() > MOST_POINTS {
                format!(", and {}", counted(route.len() - MOST_POINTS, "more point"))
            } else {
                String::new()
            };
            lines.push(format!(
                "{name} is at {} on the route {}{more}",
                Point(body.position()),
                points.join(", ")
            ));
            lines.extend(obstacle(scene.frame, body));
            lines.extend(barrier(scene, body));
        }
        lines.extend(self.last_leg(actor));
        if lines.is_empty() && self.past.follows(actor) {
            lines.push(format!("{name} has not been sent anywhere"));
        }
        lines
    }

    /// The latest thing that happened to the actor's route.
    pub(super) fn last_leg(self, actor: usize) -> Vec<String> {
        let Some((tick, EventKind::Route(event))) = self.past.latest(actor, Topic::Route) else {
            return Vec::new();
        };
        let (name, when) = (self.scene.name(actor), self.scene.instant(tick));
        match event {
            RouteEvent::Planned { cause, .. } => {
                let cause = match cause {
                    PlanCause::GoalMoved => ", because its goal had moved",
                    PlanCause::WallClosed => ", because a wall had closed across the last",
                    PlanCause::WallOpened => ", because a wall had opened",
                    PlanCause::LostWay => ", because it had been pushed off the last",
                    PlanCause::Teleported => ", because it had been teleported",
                    _ => "",
                };
                vec![format!("its latest route was planned at {when}{cause}")]
            }
            RouteEvent::Passing { way: Way::Link(link), .. } => {
                vec![format!("it took the link `{link}` at {when}")]
            }
            RouteEvent::Opened { wall, .. } => {
                vec![format!("it opened {} at {when}", self.scene.scenario().world.describe(wall))]
            }
            RouteEvent::Arrived { at, .. } => {
                vec![format!("{name} arrived at {} at {when}", Point(at))]
            }
            RouteEvent::Failed { reason, to, .. } => {
                let failed = format!("its route to {} failed with `{reason}` at {when}", Point(to));
                [failed].into_iter().chain(indented(self.past.setback(actor).to_vec())).collect()
            }
            _ => Vec::new(),
        }
    }
}
