//! From a file's tree and one case to a [`Scenario`]. Each step reports what is wrong and carries
//! on with what is left, so that all of a file's errors come together.

mod actions;
mod actors;
mod explore;
mod facts;
mod floor;
mod hiding;
mod kinds;
mod lookup;
mod map;
mod reload;
mod scatter;
mod scope;
mod script;
mod slips;
mod world;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use stakeout_ai::brain::{Catalog, GameTask};
use stakeout_ai::perception::Attitude;
use stakeout_ai::yaml::{Fields, Node, Reader, grouped};
use stakeout_ai::{Budget, Name, Rate, Tick, Work, query};

use super::brains::Brains;
use super::cases::Case;
use super::level::{Choice, Fault, Level};
use super::{Action, Footprint, Scenario, Thing, World, expect};

const MAX_TICKS: Tick = 10_000_000;
/// The most memory that a run may take for its actors and what is said of them.
const MAX_BYTES: u64 = 1280 << 20;

const KEYS: &[&str] = &[
    "name",
    "tags",
    "duration",
    "rate",
    "seed",
    "include",
    "params",
    "cases",
    "budget",
    "world",
    "places",
    "regions",
    "types",
    "actors",
    "teams",
    "tasks",
    "queries",
    "script",
    "expect",
    "invariants",
    "vary",
    "disturb",
    "allow",
    "lints",
];

/// What a scenario draws on beyond YAML files.
pub(super) trait Sources {
    /// The game's own tasks, senses and query parts.
    fn catalog(&self) -> &Catalog;

    /// The brains that other scenarios have compiled.
    fn brains(&self) -> &Brains;

    /// The level in a file.
    fn level(&self, path: &Path, choice: &Choice) -> io::Result<Result<Arc<Level>, Fault>>;
}

/// The name of a scenario that gives none.
pub(super) fn default_name(path: &Path) -> String {
    path.file_stem().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The file's tree with its includes merged in. A path may be one of the file's own parameters.
pub(super) fn merged(reader: &mut Reader<'_>, root: &Node, case: &Case) -> Node {
    match root.get("include") {
        Some(paths) if paths.to_string().contains('$') => {
            let params = reader.partly(|reader| case.scope(reader, root));
            reader.with_params(params, |reader| reader.with_includes(root))
        }
        _ => reader.with_includes(root),
    }
}

/// Reads what filters choose a file by, which even an invalid one may have.
pub(super) fn title(
    reader: &mut Reader<'_>,
    merged: &Node,
    case: &Case,
    name: &mut String,
    tags: &mut Vec<String>,
) {
    let params = case.scope(reader, merged);
    reader.with_params(params, |reader| read_title(reader, merged, name, tags));
}

fn read_title(reader: &mut Reader<'_>, merged: &Node, name: &mut String, tags: &mut Vec<String>) {
    let get = |key| merged.get(key).map(|node| node.clone().labelled(key));
    if let Some(text) = get("name").and_then(|node| reader.text(&node)) {
        text.trim().clone_into(name);
    }
    *tags = get("tags").and_then(|node| reader.each(&node, tag)).unwrap_or_default();
}

/// `--tag` parts its words at commas, so it would never choose a tag that has one.
fn tag(reader: &mut Reader<'_>, node: &Node) -> Option<String> {
    let tag = reader.text(node)?;
    if tag.contains(',') {
        reader.error(node, "a tag can't hold a comma").fix(format!("for several, write `[{tag}]`"));
        return None;
    }
    Some(tag)
}

/// One of the `cases` runs of the file whose tree is `root`.
pub(super) fn case(
    reader: &mut Reader<'_>,
    sources: &dyn Sources,
    root: &Node,
    case: &Case,
    cases: usize,
) -> Option<Scenario> {
    reader.start_case();
    let errors = reader.errors();
    if !(root.is_map() || reader.is_partial()) {
        let what =
            if root.is_null() { "the file is empty" } else { "the file is not a map of keys" };
        reader.error(root, what).fix("a scenario needs `duration` and `expect`".to_owned());
        return None;
    }
    let merged = merged(reader, root, case);
    // Without one of its parts, most of what is reported of a file would be false.
    let is_whole = reader.errors() == errors;
    let params = case.scope(reader, &merged);
    let scenario = reader.with_params(params, |reader| {
        let read = |reader: &mut Reader<'_>| {
            let fields = reader.fields(&merged, "a scenario", KEYS)?;
            let mut scenario = settings(reader, &fields, root);
            (scenario.case, scenario.cases) = (case.label.clone(), cases);
            read_title(reader, &merged, &mut scenario.name, &mut scenario.tags);
            contents(reader, sources, &fields, &mut scenario);
            Some(scenario)
        };
        if is_whole { read(reader) } else { reader.partly(read) }
    });
    scenario.filter(|_| reader.errors() == errors)
}

/// A scenario with nothing in it yet.
fn settings(reader: &mut Reader<'_>, fields: &Fields, root: &Node) -> Scenario {
    let hertz = fields.read(reader, "rate", |reader, node| reader.whole(node, 1..=1000));
    let rate = hertz.and_then(|hertz| Rate::new(hertz).ok()).unwrap_or_default();
    let duration =
        fields.require(reader, "duration", |reader, node| match ticks(reader, node, rate)? {
            ticks @ ..=MAX_TICKS => Some(ticks),
            ticks => {
                let count = if ticks == u64::MAX { "too many".into() } else { grouped(ticks) };
                let limit = grouped(MAX_TICKS);
                reader.fail(node, format!("`duration` is {count} ticks; the limit is {limit}"))
            }
        });
    let seed = fields.read(reader, "seed", |reader, node| match node.to_number() {
        Some(..0.0) => reader.whole(node, i64::MIN..=i64::MAX).map(i64::cast_unsigned),
        _ => reader.whole(node, 0..=u64::MAX),
    });
    Scenario {
        name: default_name(root.place().path()),
        tags: Vec::new(),
        case: None,
        cases: 1,
        params: reader.params().clone(),
        // No time is then said to be past the end as well.
        duration: duration.filter(|_| hertz.is_some() == fields.has("rate")).unwrap_or(Tick::MAX),
        rate,
        seed: seed.unwrap_or(0),
        budget: fields.read(reader, "budget", budget).unwrap_or_default(),
        world: World::default(),
        places: Vec::new(),
        regions: Vec::new(),
        actors: Vec::new(),
        teams: Vec::new(),
        tasks: Vec::new(),
        queries: Vec::new(),
        script: Vec::new(),
        expect: Vec::new(),
        invariants: Vec::new(),
        golden: None,
        exploring: explore::defaults(rate),
        names: super::Names::default(),
        needs_routes: false,
    }
}

fn contents(
    reader: &mut Reader<'_>,
    sources: &dyn Sources,
    fields: &Fields,
    scenario: &mut Scenario,
) {
    let errors = reader.errors();
    let Some(floor) = world::read(reader, sources, fields, scenario) else {
        // A map's places are unknown, and so is everything that is said in terms of them.
        reader.partly(|reader| cast(reader, sources, fields, scenario, None));
        return;
    };
    hiding::warn(reader, fields, scenario);
    let sound_world = reader.errors() == errors;
    cast(reader, sources, fields, scenario, floor.fixed.filter(|_| sound_world));
    if reader.errors() == errors && !reader.is_partial() {
        slips::find(reader, fields, scenario);
    }
    if fits_in_memory(reader, fields, scenario) {
        floor.finish(reader, fields, scenario);
    }
}

/// Legal counts of actors, slots, points and entries can multiply to more than any machine has.
fn fits_in_memory(reader: &mut Reader<'_>, fields: &Fields, scenario: &Scenario) -> bool {
    let footprint = Footprint::of(scenario);
    if footprint.of_cast() <= MAX_BYTES {
        return true;
    }
    let (bytes, limit) = (grouped(footprint.of_cast() >> 20), grouped(MAX_BYTES >> 20));
    let (key, cause) = footprint.largest_share();
    let at = fields.key(key).map_or(fields.as_ref(), Node::place);
    reader
        .error(at, format!("a run of this takes about {bytes} MiB; the limit is {limit} MiB"))
        .fix(format!("the largest share is for {cause}"));
    false
}

/// Reads all that lives in the world, and what is expected of it.
fn cast(
    reader: &mut Reader<'_>,
    sources: &dyn Sources,
    fields: &Fields,
    scenario: &mut Scenario,
    floor: Option<stakeout_ai::geometry::Bounds>,
) {
    let Some(declared) = actors::declare(reader, fields, scenario) else { return };
    if let Some(node) = fields.get("queries") {
        queries(reader, node, sources, scenario);
    }
    let tasks = script::declare_tasks(reader, fields.get("tasks"), scenario);
    let catalog = catalog(sources.catalog(), scenario);
    let sized = actors::sized_by_parameters(fields, &scenario.names);
    let library = sources.brains().library(&catalog, scenario);
    declared.read(reader, &library, floor, scenario);
    let triggers = script::read(reader, fields.get("script"), &tasks, &sized, &library, scenario);
    scenario.teams =
        fields.read(reader, "teams", |r, node| teams(r, node, scenario)).unwrap_or_default();
    explore::read(reader, fields, scenario);
    if reader.is_partial() {
        return;
    }
    let names = expect::Names::new(scenario).after_errors(reader.errors() > 0);
    triggers.into_iter().for_each(|trigger| trigger.resolve(reader, &names, scenario));
    expectations(reader, fields, &names, scenario);
    scenario.needs_routes |= names.needs_routes();
}

/// The game's catalog, with the scenario's stand-in tasks and queries.
fn catalog(game: &Catalog, scenario: &Scenario) -> Catalog {
    let mut catalog = game.clone();
    for task in &scenario.tasks {
        let stand_in = GameTask::new(task.name.as_str()).with_any_parameters();
        catalog =
            catalog.task(task.needs.iter().fold(stand_in, |it, need| it.needs(need.as_str())));
    }
    for (name, query) in &scenario.queries {
        catalog = catalog.query(name.as_str(), query.clone());
    }
    catalog
}

fn ticks(reader: &mut Reader<'_>, node: &Node, rate: Rate) -> Option<Tick> {
    reader.time(node).map(|time| time.to_ticks(rate))
}

fn budget(reader: &mut Reader<'_>, node: &Node) -> Option<Budget> {
    let keys: Vec<_> = Work::ALL.iter().map(|work| work.name()).chain(["queries"]).collect();
    let fields = reader.fields(node, "a budget", &keys)?;
    let mut limit = |key| fields.read(reader, key, |reader, node| reader.whole(node, 0..=u32::MAX));
    let mut budget = Budget::default();
    for &work in Work::ALL {
        budget = limit(work.name()).map_or(budget, |limit| budget.with_limit(work, limit));
    }
    Some(limit("queries").map_or(budget, |queries| budget.with_queries(queries)))
}

fn queries(reader: &mut Reader<'_>, node: &Node, sources: &dyn Sources, scenario: &mut Scenario) {
    let things = scenario.names.things.iter();
    let points = things.filter(|(_, thing)| matches!(thing, Thing::Actor(_) | Thing::Place(_)));
    let names: Vec<_> = points.map(|(name, _)| Name::new(name)).collect();
    let names = (!reader.is_partial()).then_some(names.as_slice());
    for (name, entry) in reader.named(node) {
        let query = query::read(reader, &entry.value, sources.catalog().parts(), names);
        scenario.queries.extend(query.map(|query| (name, query)));
    }
}

fn teams(
    reader: &mut Reader<'_>,
    node: &Node,
    scenario: &Scenario,
) -> Option<Vec<(Name, Name, Attitude)>> {
    let attitudes = [
        ("friendly", Attitude::Friendly),
        ("neutral", Attitude::Neutral),
        ("hostile", Attitude::Hostile),
    ];
    let fields = reader.fields(node, "`teams`", &attitudes.map(|(key, _)| key))?;
    let joined = scenario.actions().filter_map(|action| match action {
        Action::Set { changes, .. } => changes.team,
        _ => None,
    });
    let known: BTreeSet<_> =
        scenario.actors.iter().filter_map(|actor| actor.kind.profile.team).chain(joined).collect();
    let mut teams = BTreeMap::new();
    for (key, attitude) in attitudes {
        let Some(node) = fields.get(key) else { continue };
        let items = reader.list(node);
        let is_one_set = items.iter().all(|item| !item.is_list()) && !items.is_empty();
        for pair in if is_one_set { vec![node.clone()] } else { items } {
            let team = |reader: &mut Reader<'_>, node: &Node| match reader.name(node)? {
                name if known.contains(&name) || !scenario.names.faulty.is_empty() => Some(name),
                _ => reader.unknown(node, "team", known.iter().map(|name| name.as_str())),
            };
            let Some([a, b]) = reader.pair(&pair, "two teams, as in `[red, blue]`", team) else {
                continue;
            };
            if teams.insert((a.min(b), a.max(b)), attitude).is_some_and(|other| other != attitude) {
                reader.error(&pair, format!("`{a}` and `{b}` are given two attitudes"));
            }
        }
    }
    Some(teams.into_iter().map(|((a, b), attitude)| (a, b, attitude)).collect())
}

fn expectations(
    reader: &mut Reader<'_>,
    fields: &Fields,
    names: &expect::Names,
    scenario: &mut Scenario,
) {
    let [expect, invariants] = ["expect", "invariants"]
        .map(|key| fields.get(key).map_or(Vec::new(), |node| reader.list(node)));
    if expect.is_empty() && invariants.is_empty() && !fields.may_have("expect") {
        let at = fields.key("expect").map_or(fields.as_ref(), Node::place);
        let first_line = at.text().find('\n').unwrap_or(at.text().len());
        let at = stakeout_ai::yaml::Place::new(
            at.source(),
            at.range().start..at.range().start + first_line,
        );
        reader
            .error(at, "this scenario checks nothing")
            .fix("add `expect` or `invariants`, or say `expect: golden`".to_owned());
    }
    let (golden, expect): (Vec<_>, Vec<_>) = expect.into_iter().partition(|node| node.is("golden"));
    scenario.golden = golden.first().map(|node| node.place().clone());
    let mut read = |nodes: Vec<Node>| {
        nodes
            .iter()
            .filter_map(|node| match reader.has_enough_errors() {
                true => None,
                false => expect::read(reader, node, names),
            })
            .collect()
    };
    (scenario.expect, scenario.invariants) = (read(expect), read(invariants));
}
