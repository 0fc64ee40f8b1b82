//! What `explore` chooses where the file does not say.

use std::collections::BTreeSet;

use stakeout_ai::geometry::{Channel, Wall};
use stakeout_ai::navigation::Request;
use stakeout_ai::yaml::Node;
use stakeout_ai::{Name, Rate, Vec3};

use super::dice::Dice;
use super::disturb::FOOTING;
use super::variation::Point;
use crate::Registry;
use crate::scenario::{Actor, Disturbance, Scenario, Who};
use crate::simulation::Simulation;

/// Points of the floor that are tried as refuges.
const SAMPLES: usize = 64;

/// The actors that have no brain. A game's are those that the script moves, or else that have no
/// senses. A crowd goes by its own name, since its size may vary.
pub(super) fn pawns(scenario: &Scenario) -> Vec<Name> {
    let moves = scenario
        .script
        .iter()
        .filter(|it| ["move", "walk", "teleport", "retrace"].contains(&it.action.key));
    let moved = moves.filter_map(|entry| match entry.action.summary.needs.first()? {
        Who::Actor(actor) => Some(*actor),
        _ => entry.it,
    });
    let moved: BTreeSet<_> = moved.collect();
    let is_pawn = |&(index, actor): &(usize, &Actor)| match scenario.origin.is_runtime() {
        true => actor.kinds().all(|kind| kind.brain.is_none()),
        false if moved.is_empty() => actor.is_placed && actor.kind.profile.sensors.is_empty(),
        false => moved.contains(&index),
    };
    let pawns: Vec<_> =
        scenario.actors.iter().enumerate().filter(is_pawn).map(|(_, it)| it).collect();
    // One that only watches is what is being tested, if anybody else can play against it.
    let has_prey = pawns.iter().any(|actor| actor.kind.profile.sensors.is_empty());
    let pawns = pawns.into_iter().filter(|it| !has_prey || it.kind.profile.sensors.is_empty());
    let mut names: Vec<_> =
        pawns.map(|it| Name::new(it.name.as_str().split('[').next().unwrap_or_default())).collect();
    names.dedup();
    names
}

pub(super) fn disturbances(scenario: &Scenario, pawns: &[Name]) -> Vec<(Disturbance, Vec<Name>)> {
    let (own, kinds) = (&scenario.exploring, || scenario.actors.iter().map(|actor| &actor.kind));
    let has_a_mind = scenario.origin.is_game() || kinds().any(|kind| kind.brain.is_some());
    if !(own.vary.is_empty() && own.disturb.is_empty())
        || !has_a_mind && scenario.invariants.is_empty()
    {
        return own.disturb.clone();
    }
    let hears = kinds().flat_map(|kind| &kind.profile.sensors).any(|it| it.sense().senses_noises());
    let has_door = scenario.world.walls.list().iter().any(is_door);
    let has_pawn = !pawns.is_empty();
    // A player is drawn the most often.
    let chosen = [
        (Disturbance::Player, has_pawn),
        (Disturbance::Player, has_pawn),
        (Disturbance::Player, has_pawn),
        (Disturbance::Despawn, has_pawn && scenario.origin.is_runtime()),
        (Disturbance::Noise, hears || scenario.actions().any(|it| it.summary.noise.is_some())),
        (Disturbance::Doors, has_door),
    ];
    chosen.into_iter().filter(|(_, suits)| *suits).map(|(kind, _)| (kind, Vec::new())).collect()
}

pub(super) fn is_door(wall: &Wall) -> bool {
    wall.door.is_some() || wall.tags.iter().any(|tag| *tag == "door")
}

/// A file that gives its rate, or counts in ticks or by a budget, has fixed it. So has a game, whose
/// command may hold one.
pub(super) fn rates(scenario: &Scenario, merged: &Node) -> Vec<Option<Rate>> {
    let is_fixed = !scenario.origin.is_runtime()
        || ["rate", "budget"].iter().any(|key| merged.get(key).is_some())
        || merged.to_string().contains("tick")
        || scenario.actions().any(|action| ["retrace", "budget"].contains(&action.key));
    let others = [20, 30, 120].map(|hertz| Rate::new(hertz).ok());
    [None; 5].into_iter().chain(others.into_iter().filter(|_| !is_fixed)).collect()
}

/// Points that the first agent that plans routes can't walk to, but could see from some point that it can.
pub(super) fn refuges(scenario: &Scenario, registry: &Registry) -> Option<Vec<Point>> {
    let agent = scenario
        .actors
        .iter()
        .find(|it| it.kind.brain.as_ref().is_some_and(|it| it.needs_routes()))?;
    let (stage, floor, mut dice) =
        (Simulation::new(scenario, registry).ok()?, scenario.world.floor, Dice::new(0, 0));
    let navigator = stage.runtime.navigation().navigator()?;
    let mut along = |low: f32, high: f32| dice.between(low.into(), high.into()) as f32;
    let points = (0..SAMPLES).map(|_| {
        let point = Vec3::xz(along(floor.min.x, floor.max.x), along(floor.min.z, floor.max.z));
        point.with_y(scenario.world.heights().map_or(0.0, |[low, high]| along(low, high)))
    });
    let points = points
        .chain(scenario.places.iter().map(|(_, place)| *place).take(SAMPLES))
        .map(|it| Point::on(&scenario.world, it));
    let (open, mut shut): (Vec<_>, Vec<_>) =
        points.filter(|it| FOOTING.admits(*it, scenario)).partition(|it| {
            let mut request = Request::new(agent.pose.position(), it.position());
            request.can = navigator.abilities(&agent.kind.can);
            navigator.reference_cost(&request).is_some()
        });
    let eye = |point: &Point| point.position() + Vec3::new(0.0, 1.5, 0.0);
    shut.retain(|it| {
        open.iter()
            .any(|from| !scenario.world.walls.any_hit(eye(from), eye(it), Channel::Sight, &[]))
    });
    Some(shut)
}
