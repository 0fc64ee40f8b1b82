//! The key `game`, and what it means for the other keys that a game or a log is under test.

use std::time::Duration;

use serde_json::Value as Json;
use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Fields, Node, NodeKind, Reader, grouped};
use stakeout_ai::{ActorType, Budget, Name, Rate, Tick, Time, Work};

use super::{MAX_TICKS, SCENARIO};
use crate::game::Log;
use crate::scenario::expect::{Form, Moment};
use crate::scenario::{Case, Game, Origin, Scenario, Thing};
use crate::suite::FileRole;
use crate::text::path_text;

keys! {
    pub(super) GAME("game", "`game`") {
        name: String = TEXT, "Its entry under `[games]` in `stakeout.toml`.";
        with = named(ANY), "Any settings for the game.";
        timeout: Time = TIME, or Time::secs(10), "How long it may take to start, and over each tick ({}).";
    }
}

/// A log takes the place of the file's `game`.
pub(super) fn origin(
    r: &mut Reader<'_>,
    file: &Fields,
    root: &Node,
    case: &Case,
    is_in_engine: bool,
) -> Origin {
    let [game, engine] =
        [SCENARIO.game, SCENARIO.engine].map(|key| file.get(key).map(|node| game(r, node)));
    if game.is_some() {
        file.refuse(r, &[SCENARIO.engine], "is for a scenario that has no `game`");
    }
    match game {
        _ if case.log.is_some() || FileRole::of(root.place().path()) == FileRole::Rules => {
            Origin::Log(case.log.clone())
        }
        Some(game) => Origin::Game(game),
        None if is_in_engine && !r.is_partial() => in_engine(r, root, engine),
        None => Origin::Runtime,
    }
}

fn in_engine(r: &mut Reader<'_>, root: &Node, engine: Option<Game>) -> Origin {
    let Some(engine) = engine else {
        r.error(root, "`--engine` needs the scenario to say which game ships its brains")
            .fix("add `engine: godot`, here or in a part that it includes".to_owned());
        return Origin::Runtime;
    };
    Origin::Game(Game { is_engine: true, ..engine })
}

/// The type that stands for an engine's actor on the stage. `own` is what its entry says.
pub(super) fn understudy(r: &mut Reader<'_>, own: &Node, kind: &ActorType) -> ActorType {
    const SENT: &[&str] = &["type", "position", "facing", "count", "spawned", "facts", "patrol"];
    // The script moves a player, at the speed that the scenario gives.
    let is_sent = |key: &str| SENT.contains(&key) || (key == "speed" && kind.brain.is_none());
    for entry in own.entries().unwrap_or_default().iter().filter(|it| !is_sent(it.name())) {
        r.error(&entry.key, format!("`{}` here would not reach the engine", entry.name()))
            .fix("move it to a type in the part that the game loads".to_owned());
    }
    let mut kind = kind.clone();
    if let Some(brain) = kind.brain.take() {
        let own = kind.facts.clone();
        kind.facts.extend(brain.facts().iter().filter(|it| own.iter().all(|own| own.0 != it.0)));
        kind.fact_words.extend(brain.fact_words());
    }
    kind.squad = None;
    kind
}

/// Even a faulty one is a game, so that the rest of the file is read as it is meant.
fn game(r: &mut Reader<'_>, node: &Node) -> Game {
    let fields = node.is_map().then(|| GAME.fields(r, node)).flatten();
    let name = match &fields {
        Some(fields) => GAME.name.require(r, fields),
        None => r.text(node),
    };
    let with = fields.as_ref().and_then(|fields| fields.read(r, GAME.with, settings));
    let timeout = fields.as_ref().and_then(|fields| {
        fields.read(r, GAME.timeout, |r, node| match r.time(node)? {
            time if time == Time::ZERO => r.expected(node, "above zero"),
            time if time == Time::ticks(ticks_at(time, 1)) => {
                r.expected(node, "in seconds, since it goes by the clock")
            }
            time => Some(time),
        })
    });
    Game {
        place: node.place().clone(),
        is_engine: false,
        name: name.unwrap_or_default(),
        with: with.unwrap_or_else(|| serde_json::json!({})),
        timeout: Duration::from_millis(ticks_at(timeout.unwrap_or(GAME.timeout.default()), 1000)),
    }
}

fn ticks_at(time: Time, hertz: u32) -> Tick {
    time.to_ticks(Rate::new(hertz).expect("it is in range"))
}

/// A map of any values, for a game.
pub(crate) fn settings(r: &mut Reader<'_>, node: &Node) -> Option<Json> {
    let entries = r.entries(node)?;
    Some(entries.iter().map(|entry| (entry.name(), json(&r.filled(&entry.value)))).collect())
}

/// What is in quotes is text, and what reads as a number or a flag is one.
fn json(node: &Node) -> Json {
    match node.kind() {
        NodeKind::List(items) => items.iter().map(json).collect(),
        NodeKind::Map(entries) => entries.iter().map(|it| (it.name(), json(&it.value))).collect(),
        NodeKind::Scalar(text) if node.is_quoted() => text.into(),
        NodeKind::Scalar(text) if !node.is_null() => {
            match serde_json::from_str(&text.to_ascii_lowercase()) {
                Ok(plain @ (Json::Bool(_) | Json::Number(_))) => plain,
                _ => {
                    node.to_number().filter(|_| text.contains('.')).map_or(text.into(), Json::from)
                }
            }
        }
        _ => Json::Null,
    }
}

/// A log's run ends with the log, if that is before the file's `duration`.
pub(super) fn duration(
    r: &mut Reader<'_>,
    root: &Node,
    log: Option<&Log>,
    rate: Rate,
    given: Option<Tick>,
) -> Tick {
    let Some(log) = log else { return given.unwrap_or(MAX_TICKS) };
    let ticks = log.duration(rate).min(given.unwrap_or(Tick::MAX));
    if ticks > MAX_TICKS {
        let (path, limit) = (path_text(&log.path), grouped(MAX_TICKS));
        r.error(root, format!("the log `{path}` lasts past the limit of {limit} ticks"))
            .fix("`time` is in seconds from the start of play".to_owned());
    }
    ticks.min(MAX_TICKS)
}

/// Refuses the keys that mean nothing here, and stops the senses of the stage.
pub(super) fn restrict(r: &mut Reader<'_>, file: &Fields, scenario: &mut Scenario) {
    let own = [*SCENARIO.budget, *SCENARIO.tasks, *SCENARIO.queries, *SCENARIO.squads];
    if scenario.origin.is_engine() {
        let why = "would not reach the engine, so set it in the game";
        file.refuse(r, &[*SCENARIO.budget, *SCENARIO.teams], why);
    } else {
        file.refuse(r, &own, "is for Stakeout's runtime, and here the game's own AI is under test");
    }
    if scenario.origin.is_log() {
        file.refuse(r, &[SCENARIO.script], "can't act on a log, which has been played already");
        let golden = file.get(SCENARIO.expect).filter(|it| it.is("golden"));
        if let Some(node) = golden.filter(|_| !file.has(SCENARIO.invariants)) {
            r.error(node, "a log has no golden trace, so this checks nothing");
        }
    }
    let looking = [Work::Sensors, Work::Candidates, Work::Rays];
    scenario.budget = looking.iter().fold(Budget::default(), |it, work| it.with_limit(*work, 0));
}

/// Adds the actors of a log. Each comes when the log says, even if the file lists it.
pub(super) fn enrol(file: &Fields, scenario: &mut Scenario) {
    let Origin::Log(log) = scenario.origin.clone() else { return };
    scenario.actors.iter_mut().for_each(|actor| actor.spawned &= actor.is_placed);
    let place =
        stakeout_ai::yaml::Place::in_file(AsRef::<stakeout_ai::yaml::Place>::as_ref(file).path());
    for (name, groups) in log.iter().flat_map(|log| &log.actors) {
        let next = scenario.actors.len();
        let actor = match *scenario.names.things.entry(name.as_str()).or_insert(Thing::Actor(next))
        {
            Thing::Actor(actor) => actor,
            _ => next,
        };
        match scenario.actors.get_mut(actor) {
            Some(listed) => listed.spawned = false,
            None => scenario.add_strangers(&[*name], &place),
        }
        // The members of a crowd are in its group.
        let crowd = name.as_str().strip_suffix(']').and_then(|it| Some(it.split_once('[')?.0));
        for group in groups.iter().copied().map(Name::as_str).chain(crowd) {
            scenario.names.groups.entry(group).or_default().push(actor);
        }
    }
    for members in scenario.names.groups.values_mut() {
        members.sort_unstable();
        members.dedup();
    }
}

/// Before a log's first line there is nobody, and so nothing to judge.
pub(super) fn start_windows(scenario: &mut Scenario) {
    let Origin::Log(Some(log)) = &scenario.origin else { return };
    let start = Some(log.start(scenario.rate)).filter(|start| *start > 0);
    for entry in scenario.expect.iter_mut().chain(&mut scenario.invariants) {
        if entry.window.from.is_none()
            && entry.window.span.is_none()
            && !matches!(entry.form, Form::That(..))
        {
            entry.window.from = start.map(Moment::At);
        }
    }
}
