//! Script actions in the words of a trace.

use stakeout_ai::perception::Noise;
use stakeout_ai::save::Thing;
use stakeout_ai::{Budget, Name, Value, Work};

use super::words::{Words, direction, number, wall};
use crate::scenario::{Action, Scenario};
use crate::simulation::{Deed, Performed, Setting, Skip};
use crate::text::Point;

pub(super) fn words(scenario: &Scenario, action: &Performed) -> Words {
    let doer = action.task.map_or("script".to_owned(), |task| format!("task {task}"));
    match &action.deed {
        Ok(deed) => done(scenario, &doer, deed),
        Err(skip) => {
            Words::new(format!("{doer} skipped {}", key(action.action))).with(why(scenario, skip))
        }
    }
}

/// What a `reload` did not carry over, each with its actor. A route that is planned again shows by itself.
pub(super) fn losses(scenario: &Scenario, action: &Performed) -> Vec<(Option<usize>, Words)> {
    let Ok(Deed::Reload { changes, .. }) = &action.deed else { return Vec::new() };
    let told = changes.iter().filter(|change| change.thing != Thing::Route).map(|change| {
        let actor = change.actor.as_ref().map(|(id, _)| id.slot());
        let owner = actor.map_or("the level", |actor| scenario.actors[actor].name.as_str());
        (actor, Words::new(format!("{owner} {}", change.words().replace('`', ""))))
    });
    told.collect()
}

fn done(scenario: &Scenario, doer: &str, deed: &Deed) -> Words {
    let name = |actor: usize| scenario.actors[actor].name;
    let did = |verb: &str, actor| Words::new(format!("{doer} {verb} {}", name(actor)));
    let by = |actor: Option<usize>| actor.map(|actor| format!("by {}", name(actor)));
    let pace = |speed: Option<f32>| speed.map(|speed| format!("at {} m/s", number(speed)));
    match *deed {
        Deed::Noise { position, radius, name, category, by: source } => {
            let noise = Noise::new(position, radius, category).with_name(name);
            made_noise(doer, &noise).with(by(source))
        }
        Deed::Stimulus { sense, to, by: source, position } => {
            did(&format!("gave {sense} to"), to).at(position).with(by(Some(source)))
        }
        Deed::Move { actor, ref line, speed } => {
            let looped = line.looped.then(|| "in a loop".to_owned());
            did("moved", actor).along(&line.points).with(pace(speed)).with(looped)
        }
        Deed::Retrace { actor, ref poses } => {
            let end = poses.last().map(|pose| pose.position());
            did("retraced", actor).along(end.as_slice()).with(format!("in {} steps", poses.len()))
        }
        Deed::Walk { actor, to, speed } => did("walked", actor).along(&[to]).with(pace(speed)),
        Deed::Teleport { actor, to } => did("teleported", actor).along(&[to]),
        Deed::Face { actor, facing } => {
            did("turned", actor).with(format!("to face {}", direction(facing)))
        }
        Deed::Door { wall: door, open } => {
            let verb = if open { "opened" } else { "closed" };
            Words::new(format!("{doer} {verb} {}", wall(scenario, door)))
        }
        Deed::Spawn(actor) => did("spawned", actor).at(scenario.actors[actor].pose.position()),
        Deed::Despawn { actor, at } => did("despawned", actor).at(at),
        Deed::Enable { actor, enabled } => did(if enabled { "enabled" } else { "disabled" }, actor),
        Deed::Set { actor, ref settings } => settings
            .iter()
            .fold(did("changed", actor), |words, to| words.with(setting(scenario, to))),
        Deed::Terrain { terrain, cost } => {
            let terrain = scenario.world.terrain[terrain].name;
            Words::new(format!("{doer} changed {terrain}")).with(format!("cost {cost}"))
        }
        Deed::Forget { actor, about } => {
            Words::new(format!("{doer} made {} forget {}", name(actor), name(about)))
        }
        Deed::Finish { actor, task, fails } => {
            did(&format!("answered {task} for"), actor).with(result(fails))
        }
        Deed::FinishNext { actor, task, fails } => {
            did(&format!("answered the next {task} for"), actor).with(result(fails))
        }
        Deed::Budget(budget) => Words::new(format!("{doer} set the budget")).with(limits(&budget)),
        Deed::Reload { ref patches, .. } => {
            let words = Words::new(format!("{doer} saved and restored"));
            match patches[..] {
                [] => words,
                [(actor, _)] => words.with(format!("a new brain for {}", name(actor))),
                _ => words.with(format!("new brains for {} actors", patches.len())),
            }
        }
    }
}

fn result(fails: Option<Name>) -> String {
    fails.map_or("done".to_owned(), |reason| format!("failed with {reason}"))
}

/// `bang`, or for a noise with no name `a noise`.
pub(super) fn noise_name(noise: &Noise) -> &'static str {
    noise.name.map_or("a noise", Name::as_str)
}

pub(super) fn made_noise(maker: &str, noise: &Noise) -> Words {
    let kind = if noise.name.is_some() { "the noise " } else { "" };
    Words::new(format!("{maker} made {kind}{}", noise_name(noise)))
        .at(noise.position)
        .with(format!("radius {}", number(noise.radius)))
        .with((noise.category != "noise").then(|| format!("category {}", noise.category)))
}

fn setting(scenario: &Scenario, setting: &Setting) -> String {
    match setting {
        Setting::Fact(fact, to) => format!("{fact} = {}", value(scenario, *to)),
        Setting::Groups(groups) => {
            let groups: Vec<_> = groups.iter().map(|group| group.as_str()).collect();
            format!("groups [{}]", groups.join(", "))
        }
        Setting::Team(team) => format!("team {team}"),
        Setting::Priority(priority) => format!("priority {}", number(*priority)),
        Setting::Speed(speed) => format!("speed {}", number(*speed)),
    }
}

pub(crate) fn value(scenario: &Scenario, value: Value) -> String {
    match value {
        Value::Flag(flag) => flag.to_string(),
        Value::Point(point) => Point(point).to_string(),
        Value::Actor(actor) => scenario.actors[actor.slot()].name.to_string(),
        Value::Name(name) => name.to_string(),
        _ => value.to_number(scenario.rate).map_or("none".to_owned(), number),
    }
}

fn limits(budget: &Budget) -> String {
    let limit = |&work: &Work| Some(format!("{} {}", work.name(), budget.limit(work)?));
    let mut limits: Vec<_> = Work::ALL.iter().filter_map(limit).collect();
    let queries = budget.queries();
    limits.extend((queries != Budget::default().queries()).then(|| format!("queries {queries}")));
    if limits.is_empty() { "no limits".to_owned() } else { limits.join(", ") }
}

/// The word for the action in a file.
fn key(action: &Action) -> &'static str {
    match action {
        Action::Noise { .. } => "noise",
        Action::Stimulus { .. } => "stimulus",
        Action::Move { .. } => "move",
        Action::Walk { .. } => "walk",
        Action::Retrace { .. } => "retrace",
        Action::Teleport { .. } => "teleport",
        Action::Face { .. } => "face",
        Action::Open(_) => "open",
        Action::Close(_) => "close",
        Action::Spawn(_) | Action::SpawnFrom(_) => "spawn",
        Action::Despawn(_) => "despawn",
        Action::Disable(_) => "disable",
        Action::Enable(_) => "enable",
        Action::Set { .. } | Action::SetTerrain { .. } => "set",
        Action::Add { .. } => "add",
        Action::Forget { .. } => "forget",
        Action::Finish { .. } => "finish",
        Action::Budget(_) => "budget",
        Action::Reload { .. } => "reload",
    }
}

fn why(scenario: &Scenario, skip: &Skip) -> String {
    let name = |actor: &usize| scenario.actors[*actor].name;
    match skip {
        Skip::Absent(actor) => format!("{} is not there", name(actor)),
        Skip::Present(actor) => format!("{} is already there", name(actor)),
        Skip::AllPresent(group) => format!("all of {group} are there"),
        Skip::NoArgument(argument) => format!("with.{argument} is none"),
        Skip::NoDirection(actor) => format!("{} stands on that point", name(actor)),
        Skip::NoCall(actor, task) => format!("{} has no unanswered call of {task}", name(actor)),
        Skip::NoFact(actor, fact) => format!("{} has no fact {fact}", name(actor)),
        Skip::Disabled(actor) => format!("{} is disabled", name(actor)),
        Skip::Fault(cause) => cause.clone(),
    }
}
