//! From a file's tree and one case to a [`Scenario`]. Each step reports what is wrong and carries
//! on with what is left, so that all of a file's errors come together.

mod absent;
mod actors;
mod deeds;
mod expectations;
mod explore;
mod facts;
mod floor;
mod game;
mod golden;
mod hiding;
mod kinds;
mod lookup;
mod map;
mod meshes;
mod passages;
mod scatter;
mod scope;
mod script;
mod slips;
mod squads;
mod stealth;
mod storeys;
mod world;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use stakeout_ai::brain::{Catalog, GameTask};
use stakeout_ai::perception::Attitude;
use stakeout_ai::types::{self, ACTOR, SQUAD};
use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Fields, Node, Reader, grouped};
use stakeout_ai::{Budget, Name, Rate, Tick, Work, query};

use self::explore::VARIATION;
use self::world::{REGION, WORLD};
pub(crate) use self::{
    actors::MAX_ACTORS, facts::words_of_kind, game::settings, lookup::Facing, scope::Scope,
    world::cost,
};
use super::brains::Brains;
use super::cases::Case;
use super::level::mesh::{Model, Placing};
use super::level::{Choice, Fault, Level};
use super::{Actor, Footprint, Matters, Origin, Scenario, Thing, World, expect};

const MAX_TICKS: Tick = 10_000_000;
/// The most memory that a run may take for its actors and what is said of them.
const MAX_BYTES: u64 = 1280 << 20;

keys! {
    pub(crate) SCENARIO("scenario", "a scenario") {
        name = TEXT, "What reports and filters call it (the file's stem).";
        tags = list(TEXT), "Labels for `--tag`.";
        game = TEXT.or(game::GAME), "The game whose own AI is under test (Stakeout's runtime).";
        engine = TEXT.or(game::GAME), "A game that ships these brains, in which `--engine` runs the scenario.";
        duration = TIME, "How long it runs. Tick 0 and the tick of this time are both included.";
        rate: u32 = whole(1..=1000), or Rate::default().hertz(), "Ticks a second, from 1 to 1,000 ({}).";
        seed: u64 = WHOLE.by(seed), or 0, "The seed of all randomness ({}).";
        include = list(TEXT.or(stakeout_ai::yaml::INCLUDED)), "Part files to merge underneath this one.";
        params = named(ANY), "Each parameter's default. `$name` stands for its value.";
        cases = row(named(ANY)).or(named(ANY)),
            "A list of parameter maps, one run each; or a map of lists, one run for each combination.";
        budget: Budget = BUDGET.by(budget), "The work allowed in a tick, for all agents together.";
        world = WORLD, "The floor, its walls and its ground.";
        places = named(POINT), "Named points.";
        regions = named(REGION), "Named shapes.";
        types = named(ACTOR), "Named settings that an actor takes with `type`.";
        actors = named(ACTOR), "Who is there, by name. Ids follow this order.";
        teams = TEAMS, "Pairs of teams that are not hostile to each other.";
        squads = named(SQUAD), "Agents who share facts, tokens and claims. An actor joins one with `squad`.";
        tasks = named(script::STAND_IN), "Stand-ins for the game's own tasks.";
        queries = named(query::ANY_QUERY), "Named queries, for brains and for `best`.";
        script = list(script::ENTRY), "What happens, and when.";
        expect = Schema::Keyword("golden").or(list(expect::EXPECTATION)),
            "What must hold. `golden` leaves that to the golden trace.";
        invariants = list(expect::EXPECTATION), "What must hold in every variation that `explore` tries, too.";
        vary = named(VARIATION), "The values that `explore` may give each parameter.";
        disturb = list(explore::DISTURBANCE.or(explore::DISTURBED)), "Actions that `explore` may add at any tick.";
        allow = list(explore::LINT.or(explore::ALLOWED)), "Lints that don't count here.";
        lints = explore::THRESHOLDS, "The lints that `--strict` takes besides the usual ones, and thresholds.";
        golden: Matters = golden::GOLDEN.by(golden::read), "What matters in the golden trace (all of it).";
    }
    pub(crate) BUDGET("budget", "a budget") {
        ..LIMITS;
        queries: u32 = whole(0..=u32::MAX), or Budget::default().queries(), "Queries under way at once ({}).";
    }
    TEAMS("teams", "`teams`") { ..ATTITUDES; }
}

#[rustfmt::skip]
const LIMITS: &[(Declaration, Work)] = &[
    (key!(sensors = WHOLE, "Visits to a sensor (no limit)."), Work::Sensors),
    (key!(candidates = WHOLE, "Tests of one actor, noise or query point (no limit)."), Work::Candidates),
    (key!(rays = WHOLE, "Lines tested against walls (no limit)."), Work::Rays),
    (key!(steps = WHOLE, "Units of route search and smoothing (no limit)."), Work::Steps),
    (key!(decisions = WHOLE, "Brains that decide (no limit)."), Work::Decisions),
    (key!(steering = WHOLE, "Solid bodies that choose a way among others (no limit)."), Work::Steering),
    (key!(sharing = WHOLE, "Agents that tell their teammates what they sense (no limit)."), Work::Sharing),
];

#[rustfmt::skip]
const ATTITUDES: &[(Declaration, Attitude)] = &[
    (key!(friendly = list(list(TEXT)), "Pairs of teams that are friendly."), Attitude::Friendly),
    (key!(neutral = list(list(TEXT)), "Pairs of teams that sense but never target each other."), Attitude::Neutral),
    (key!(hostile = list(list(TEXT)), "Pairs of teams that are hostile. `[a, a]` sets a team against itself."), Attitude::Hostile),
];

/// What a scenario draws on beyond YAML files.
pub(super) trait Sources {
    /// The game's own tasks, senses and query parts.
    fn catalog(&self) -> &Catalog;

    /// Whether each scenario is to run in its `engine`.
    fn is_in_engine(&self) -> bool;

    /// The brains that other scenarios have compiled.
    fn brains(&self) -> &Brains;

    /// The actors of a scenario that differs from the one being read only in its script, or none.
    fn cast(&self) -> &[Actor];

    /// The level in a file.
    fn level(&self, path: &Path, choice: &Choice) -> io::Result<Result<Arc<Level>, Fault>>;

    /// The triangles in a file.
    fn model(&self, path: &Path, placing: Placing) -> io::Result<Result<Arc<Model>, Fault>>;
}

/// The name of a scenario that gives none.
pub(super) fn default_name(path: &Path) -> String {
    path.file_stem().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The file's tree with its includes merged in. A path may be one of the file's own parameters.
pub(super) fn merged(reader: &mut Reader<'_>, root: &Node, case: &Case) -> Node {
    match root.get(SCENARIO.include.name) {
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
    if let Some(text) = get(SCENARIO.name.name).and_then(|node| reader.text(&node)) {
        text.trim().clone_into(name);
    }
    *tags = get(SCENARIO.tags.name).and_then(|node| reader.each(&node, tag)).unwrap_or_default();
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
            let fields = SCENARIO.fields(reader, &merged)?;
            let origin = game::origin(reader, &fields, root, case, sources.is_in_engine());
            let mut scenario = blank(reader, &fields, root, origin);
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
fn blank(reader: &mut Reader<'_>, fields: &Fields, root: &Node, origin: Origin) -> Scenario {
    let errors = reader.errors();
    let rate = Rate::new(SCENARIO.rate.read(reader, fields)).unwrap_or_default();
    let has_rate = reader.errors() == errors;
    let read = |reader: &mut Reader<'_>, node: &Node| match ticks(reader, node, rate)? {
        ticks @ ..=MAX_TICKS => Some(ticks),
        ticks => {
            let count = if ticks == u64::MAX { "too many".into() } else { grouped(ticks) };
            let limit = grouped(MAX_TICKS);
            reader.fail(node, format!("`duration` is {count} ticks; the limit is {limit}"))
        }
    };
    let duration = match &origin {
        Origin::Log(log) => {
            let given = fields.read(reader, SCENARIO.duration, read);
            Some(game::duration(reader, root, log.as_deref(), rate, given))
        }
        _ => fields.require(reader, SCENARIO.duration, read),
    };
    Scenario {
        origin,
        name: default_name(root.place().path()),
        tags: Vec::new(),
        case: None,
        cases: 1,
        params: reader.params().clone(),
        // No time is then said to be past the end as well.
        duration: duration.filter(|_| has_rate).unwrap_or(Tick::MAX),
        rate,
        seed: SCENARIO.seed.read(reader, fields),
        budget: SCENARIO.budget.read(reader, fields).unwrap_or_default(),
        world: World::default(),
        places: Vec::new(),
        regions: Vec::new(),
        actors: Vec::new(),
        teams: Vec::new(),
        squads: Vec::new(),
        tasks: Vec::new(),
        queries: Vec::new(),
        script: Vec::new(),
        expect: Vec::new(),
        invariants: Vec::new(),
        golden: None,
        matters: SCENARIO.golden.read(reader, fields).unwrap_or_default(),
        exploring: Default::default(),
        names: super::Names::default(),
        needs_routes: false,
    }
}

fn seed(reader: &mut Reader<'_>, node: &Node) -> Option<u64> {
    match node.to_number() {
        Some(..0.0) => reader.whole(node, i64::MIN..=i64::MAX).map(i64::cast_unsigned),
        _ => reader.whole(node, 0..=u64::MAX),
    }
}

fn contents(
    reader: &mut Reader<'_>,
    sources: &dyn Sources,
    fields: &Fields,
    scenario: &mut Scenario,
) {
    let errors = reader.errors();
    if !scenario.origin.is_runtime() {
        game::restrict(reader, fields, scenario);
    }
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
        squads::check(reader, scenario);
        stealth::check(reader, scenario);
    }
    if fits_in_memory(reader, fields, scenario) {
        floor.finish(reader, sources, fields, scenario);
    }
}

/// Legal counts of actors, slots, points and entries can multiply to more than any machine has.
fn fits_in_memory(reader: &mut Reader<'_>, fields: &Fields, scenario: &Scenario) -> bool {
    let footprint = Footprint::of(scenario);
    let fits = footprint.of_cast() <= MAX_BYTES;
    if !fits {
        refuse_bytes(reader, fields, &footprint, "about");
    }
    fits
}

fn refuse_bytes(reader: &mut Reader<'_>, fields: &Fields, footprint: &Footprint, about: &str) {
    let (bytes, limit) = (grouped(footprint.of_cast() >> 20), grouped(MAX_BYTES >> 20));
    let (key, cause) = footprint.largest_share();
    let at = fields.key(key).map_or(fields.as_ref(), Node::place);
    reader
        .error(at, format!("a run of this takes {about} {bytes} MiB; the limit is {limit} MiB"))
        .fix(format!("the largest share is for {cause}"));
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
    if let Some(node) = fields.get(SCENARIO.queries) {
        queries(reader, node, sources, scenario);
    }
    let tasks = script::declare_tasks(reader, fields.get(SCENARIO.tasks), scenario);
    scenario.squads = types::squads(reader, fields.get(SCENARIO.squads));
    squads::name(reader, fields, scenario);
    let catalog = catalog(sources.catalog(), scenario);
    let sized = actors::sized_by_parameters(fields, &scenario.names);
    let library = sources.brains().library(&catalog, scenario);
    declared.read(reader, (&library, sources.cast()), floor, scenario);
    game::enrol(fields, scenario);
    let (triggers, deeds) =
        script::read(reader, fields.get(SCENARIO.script), &tasks, &sized, &library, scenario);
    scenario.teams =
        fields.read(reader, SCENARIO.teams, |r, node| teams(r, node, scenario)).unwrap_or_default();
    explore::read(reader, fields, scenario);
    if reader.is_partial() {
        return;
    }
    let names = expect::Names::new(scenario).after_errors(reader.errors() > 0);
    triggers.into_iter().for_each(|trigger| trigger.resolve(reader, &names, scenario));
    deeds.into_iter().for_each(|deed| deed.resolve(reader, &names, scenario));
    expectations::read(reader, fields, &names, scenario);
    let game = fields.get(SCENARIO.game).or(fields.get(SCENARIO.engine));
    names.add_to(scenario, game.map_or(fields.as_ref(), Node::place));
}

/// The game's catalog, with the scenario's stand-in tasks and queries.
fn catalog(game: &Catalog, scenario: &Scenario) -> Catalog {
    let mut catalog = scenario.squads.iter().cloned().fold(game.clone(), Catalog::squad);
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

pub(crate) fn budget(reader: &mut Reader<'_>, node: &Node) -> Option<Budget> {
    let fields = BUDGET.fields(reader, node)?;
    let mut budget = Budget::default().with_queries(BUDGET.queries.read(reader, &fields));
    for &(key, work) in LIMITS {
        let limit = fields.read(reader, key, |reader, node| reader.whole(node, 0..=u32::MAX));
        budget = limit.map_or(budget, |limit| budget.with_limit(work, limit));
    }
    Some(budget)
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
    let fields = TEAMS.fields(reader, node)?;
    let joined = scenario.actions().filter_map(|action| action.summary.team);
    let known: BTreeSet<_> =
        scenario.actors.iter().filter_map(|actor| actor.kind.profile.team).chain(joined).collect();
    let mut teams = BTreeMap::new();
    for &(key, attitude) in ATTITUDES {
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
