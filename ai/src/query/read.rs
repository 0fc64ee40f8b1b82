//! Queries from YAML.

use std::path::Path;
use std::sync::OnceLock;

use super::definition::MAX_PARTS;
use super::generator::MAX_DEPTH;
use super::measures::BUILT_IN;
use super::{Advice, Anchor, Fan, Generator, Parts, Query, Test};
use crate::scoring::read::{SHAPING, factor};
use crate::yaml::keys::*;
use crate::yaml::{
    Diagnostics, Fields, MapEntry, NoFiles, Node, Reader, grouped, is_name, same_word,
};
use crate::{Error, Name};

/// The height in metres at which a query casts rays, unless it says otherwise.
pub(super) const EYE: f32 = 1.5;

keys! {
    pub QUERY("query", "a query") {
        params = named(ANY), "Each parameter's default.";
        generate = list(ANY_GENERATOR), "Where the points come from.";
        tests = list(Schema::Alias("any_test", || TEST_KIND.or(TEST))), "What filters and scores them, in order." => DropTests;
    }
    GENERATOR("generator", "a generator") { ..GENERATORS; }
    CENTRED("centred", "") { around = POINT, "The middle (`self`)."; }
    SPACED { spacing: f64 = EXACT_POSITIVE, or 1.0, "Metres between points ({})."; }
    GRID("grid", "grid") {
        ..CENTRED;
        extent: f64 = EXACT_LENGTH, "Metres from the middle to each side." => Double;
        ..SPACED;
    }
    RING("ring", "ring") {
        ..CENTRED;
        radius: f64 = EXACT_LENGTH, "Metres." => Double;
        count: u32 = whole(1..=u32::MAX), or 8, "How many points ({}).";
    }
    DONUT("donut", "donut") {
        ..CENTRED;
        inner: f64 = EXACT_LENGTH, "The smallest circle's radius." => Double;
        outer: f64 = EXACT_LENGTH, "The largest circle's radius." => Double;
        rings: u32 = whole(1..=u32::MAX), or 3, "How many circles ({}).";
        count: u32 = whole(1..=u32::MAX), or 8, "How many points on each ({}).";
    }
    FAN {
        from = POINT, "Its tip (`self`).";
        toward = POINT, "What it points at.";
        fan: f64 = DEGREES, or 90.0, "Its full angle, in degrees ({}).";
        range: f64 = EXACT_POSITIVE, "Metres." => Double;
    }
    CONE("cone", "cone") { ..FAN; ..SPACED; }
    POSTS("posts", "posts") {
        ..FAN;
        steps: u32 = whole(1..=u32::MAX), or 16, "How many gaps there are between the first rays ({}).";
        depth: u32 = whole(0..=MAX_DEPTH), or 4, "How often a gap that holds an edge is halved ({}).";
        eye: f32 = LENGTH, or EYE, "The height of the rays ({}).";
    }
    TEST("test", "a test") { ..ANY_TEST; ..SETTINGS; }
    ANY_TEST {
        test = TEST_KIND, "What is measured at each point.";
        to = POINT, "What it is measured to (`self`).";
        keep = FLAG.or(row(NUMBER)).or(KEEP), "Keeps the points that read this flag, or within `[low, high]`." => DoubleLast;
        score: Fields = SHAPING, "Scores the points by their readings.";
    }
    KEEP("keep", "`keep`") {
        at_least: f64 = NUMBER, "The lowest reading that is kept." => Double;
        at_most: f64 = NUMBER, "The highest reading that is kept." => Double;
    }
}

/// A query file, or a query written in place.
pub const ANY_QUERY: Schema = Schema::Alias("any_query", || TEXT.or(QUERY));
/// What each of a game's generators takes, whatever its name.
pub const OWN_GENERATOR: Declaration = key!(own = CENTRED, "One of the game's own generators.");
const ANY_GENERATOR: Schema = Schema::Alias("any_generator", || {
    Schema::Keyword("here").or(Schema::Keyword("known")).or(GENERATOR)
});
const TEST_KIND: Schema = Schema::Alias("test_kind", || {
    Schema::Either(BUILT_IN.iter().map(|test| Schema::Keyword(test.name)).collect())
});
const SETTINGS: Map = Map {
    schema_name: "",
    what: "",
    declare: || {
        static KEYS: OnceLock<Vec<Declaration>> = OnceLock::new();
        KEYS.get_or_init(|| BUILT_IN.iter().filter_map(|test| Some(*test.setting?)).collect())
    },
};

// Lengths stay `f64`, so that a spacing of 0.1 divides an extent as it does on paper.
const EXACT_LENGTH: Type<f64> = number(|r, node| r.length(node).and(node.to_number()));
const EXACT_POSITIVE: Type<f64> = number(|r, node| r.positive(node).and(node.to_number()));

type Build = fn(Scope<'_>, &mut Reader<'_>, &Fields) -> Option<Result<Generator, Error>>;

/// Each generator, and how it is built from its keys. The one that has none is a list of points.
#[rustfmt::skip]
const GENERATORS: &[(Declaration, Option<Build>)] = &[
    (key!(here = NOTHING, "Where the agent stands."), Some(|_, _, _| Some(Ok(Generator::here())))),
    (key!(grid = GRID, "A square of points."), Some(|scope, r, it| {
        let (around, spacing) = (scope.anchor_at(r, it, CENTRED.around), SPACED.spacing.read(r, it));
        Some(Generator::grid(around, GRID.extent.require(r, it)?, spacing))
    })),
    (key!(ring = RING, "A circle of points."), Some(|scope, r, it| {
        let (around, count) = (scope.anchor_at(r, it, CENTRED.around), RING.count.read(r, it));
        Some(Generator::ring(around, RING.radius.require(r, it)?, count))
    })),
    (key!(donut = DONUT, "Circles of points, one inside the other."), Some(|scope, r, it| {
        let around = scope.anchor_at(r, it, CENTRED.around);
        let [rings, count] = [DONUT.rings, DONUT.count].map(|key| key.read(r, it));
        let [inner, outer] = [DONUT.inner, DONUT.outer].map(|key| key.require(r, it));
        Some(Generator::donut(around, inner?, outer?, rings, count))
    })),
    (key!(cone = CONE, "A fan of points."), Some(|scope, r, it| {
        let spacing = SPACED.spacing.read(r, it);
        Some(Generator::cone(scope.fan(r, it)?, spacing))
    })),
    (key!(points = POINTS, "These points."), None),
    (key!(known = NOTHING, "The actors that the agent remembers."), Some(|_, _, _| Some(Ok(Generator::known())))),
    (key!(posts = POSTS, "The edges of walls, found by a fan of rays."), Some(|scope, r, it| {
        let (steps, depth, eye) = (POSTS.steps.read(r, it), POSTS.depth.read(r, it), POSTS.eye.read(r, it));
        Some(Generator::posts(scope.fan(r, it)?, steps, depth, eye))
    })),
];

const ANCHORS: [(&str, Anchor); 4] = [
    ("self", Anchor::Agent),
    ("target", Anchor::Target),
    ("noise", Anchor::Noise),
    ("home", Anchor::Home),
];

impl Query {
    /// Reads a query file's text. The `path` is only for messages. A point's name that is not
    /// built in is left for the asker to locate: see [`names`](Self::names).
    pub fn from_yaml(
        path: impl AsRef<Path>,
        text: impl AsRef<[u8]>,
        parts: &Parts,
    ) -> Result<Self, Diagnostics> {
        Reader::load(path, text, &NoFiles, |r, root| Scope { parts, names: None }.query(r, root))
    }
}

/// Reads a query written in place, or the file that the node names. `names` are those that the
/// asker can locate, and hide built-in ones; with `None`, any name will do.
#[doc(hidden)]
pub fn read(
    r: &mut Reader<'_>,
    node: &Node,
    parts: &Parts,
    names: Option<&[Name]>,
) -> Option<Query> {
    let (scope, node) = (Scope { parts, names }, r.resolve(node));
    match node.text() {
        Some(_) if !node.is_null() => r.within_own_file(&node, |r, root| scope.query(r, root)),
        _ => scope.query(r, &node),
    }
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    parts: &'a Parts,
    names: Option<&'a [Name]>,
}

impl Scope<'_> {
    fn query(self, r: &mut Reader<'_>, node: &Node) -> Option<Query> {
        // A query's own parameters are defaults, which give way to those of whatever holds it.
        let mut params = r.declare(node.get(QUERY.params.name), None);
        r.params().iter().for_each(|(name, value)| params.set(name.into(), value.clone()));
        r.with_params(params, |r| self.body(r, node))
    }

    fn body(self, r: &mut Reader<'_>, node: &Node) -> Option<Query> {
        let errors = r.errors();
        let fields = QUERY.fields(r, node)?;
        let misspelt = r.errors() > errors;
        let mut list = |key| fields.get(key).map_or(Vec::new(), |node| r.list(node));
        let (sources, checks) = (list(QUERY.generate), list(QUERY.tests));
        let generators: Vec<_> = sources.iter().filter_map(|at| self.generator(r, at)).collect();
        let tests: Vec<_> = checks.iter().filter_map(|at| self.test(r, at)).collect();

        let at = |key| fields.key(key).unwrap_or(node);
        for (key, count) in [(QUERY.generate, sources.len()), (QUERY.tests, checks.len())] {
            if count > MAX_PARTS {
                let name = key.name;
                r.error(at(key), format!("`{name}` has {count} entries; the limit is {MAX_PARTS}"));
            }
        }
        if sources.is_empty() && !misspelt {
            r.error(at(QUERY.generate), "this query has no generator, so it has no points")
                .fix("add one, such as `generate: {grid: {extent: 5}}`".to_owned());
        }
        let is_unscored = tests.iter().all(|test| test.factor.is_none());
        if is_unscored && tests.len() == checks.len() && !misspelt {
            let example = "{test: distance, score: {range: [0, 20], curve: falling}}";
            r.error(
                at(QUERY.tests),
                "no test of this query has a `score`, so no point can be best",
            )
            .fix(format!("add one, such as `{example}`"));
        }
        if r.errors() > errors {
            return None;
        }
        let query = r.check(node, Query::new(generators, tests))?;
        advise(r, &query, &sources, &checks);
        Some(query)
    }

    fn generator(self, r: &mut Reader<'_>, node: &Node) -> Option<Generator> {
        let nothing = Node::map(node, []);
        let (kind, settings) = match node.entries() {
            Some([only]) => (&only.key, &only.value),
            None if node.text().is_some() => (node, &nothing),
            Some([_, second, ..]) => {
                let message = "a generator is a map with one key; give each its own list item";
                return r.fail(&second.key, message);
            }
            _ => return r.expected(node, "a generator, such as `here` or `grid: {extent: 5}`"),
        };
        if let Some((name, parameters)) = registered(self.parts.generators(), kind) {
            let fields = r.declared(settings, name.as_str(), &keys(&CENTRED, parameters))?;
            let (around, arguments) =
                (self.anchor_at(r, &fields, CENTRED.around), arguments(r, &fields, parameters));
            return r.check(kind, self.parts.generator(name.as_str(), around, &arguments));
        }
        let Some(&(key, build)) = GENERATORS.iter().find(|(key, _)| kind.is(key.name)) else {
            let own = self.parts.generators().map(|(name, _)| name.as_str());
            return r.unknown(kind, "generator", GENERATORS.iter().map(|it| it.0.name).chain(own));
        };
        let Some(build) = build else { return self.points(r, kind, settings) };
        let keys = if let Schema::Map(map) = (key.schema)() { map.keys() } else { Vec::new() };
        let fields = r.declared(settings, key.name, &keys)?;
        build(self, r, &fields).and_then(|generator| r.check(&fields, generator))
    }

    fn points(self, r: &mut Reader<'_>, kind: &Node, list: &Node) -> Option<Generator> {
        let nodes = r.point_nodes(list);
        if nodes.is_empty() || kind.place() == list.place() {
            return r.fail(kind, "`points` needs a list of one or more points");
        }
        let anchors: Vec<_> = nodes.iter().map(|node| self.anchor(r, node)).collect();
        Some(Generator::points(anchors.into_iter().collect::<Option<Vec<_>>>()?))
    }

    fn fan(self, r: &mut Reader<'_>, fields: &Fields) -> Option<Fan> {
        let degrees = FAN.fan.read(r, fields);
        let from = self.anchor_at(r, fields, FAN.from);
        let toward = fields.read(r, FAN.toward, |r, node| self.anchor(r, node));
        let range = FAN.range.require(r, fields)?;
        let fan = r.check(fields, Fan::new(degrees, range))?.from(from);
        Some(toward.map_or(fan, |toward| fan.toward(toward)))
    }

    fn test(self, r: &mut Reader<'_>, node: &Node) -> Option<Test> {
        let errors = r.errors();
        let node = &match node.text() {
            Some(_) => Node::map(node, [MapEntry::new(Node::scalar(node, "test"), node.clone())]),
            None => node.clone(),
        };
        let kind = node.get("test").map(|kind| r.resolve(kind));
        let own = kind.as_ref().and_then(|kind| registered(self.parts.tests(), kind));
        let keys = own.map_or_else(|| TEST.keys(), |(_, parameters)| keys(&ANY_TEST, parameters));
        let fields = r.declared(node, TEST.what, &keys)?;
        let test = fields.require(r, ANY_TEST.test, |r, kind| match own {
            Some((name, parameters)) => {
                let arguments = arguments(r, &fields, parameters);
                r.check(kind, self.parts.test(name.as_str(), &arguments))
            }
            None => self.built_in_test(r, kind, &fields),
        });
        let to = fields.read(r, ANY_TEST.to, |r, node| self.anchor(r, node));
        let factor = ANY_TEST.score.read(r, &fields).and_then(|score| factor(r, &score));
        let mut test = test?;
        (test.to, test.factor) = (to.unwrap_or(test.to), factor);
        if let Some(node) = fields.get(ANY_TEST.keep) {
            test = keep(r, node, test)?;
        }
        (r.errors() == errors).then_some(test)
    }

    fn built_in_test(self, r: &mut Reader<'_>, kind: &Node, fields: &Fields) -> Option<Test> {
        let Some(test) = BUILT_IN.iter().find(|test| kind.is(test.name)) else {
            let own = self.parts.tests().map(|(name, _)| name.as_str());
            return r.unknown(kind, "test", BUILT_IN.iter().map(|test| test.name).chain(own));
        };
        let (setting, mut unread) = (test.setting, SETTINGS.keys());
        unread.retain(|other| setting.is_none_or(|own| own.name != other.name));
        unread.extend((!test.has_anchor).then_some(*ANY_TEST.to));
        fields.refuse(r, &unread, &format!("means nothing to the test `{}`", test.name));
        Some(test.with(setting.map(|key| key.read(r, fields))))
    }

    fn anchor_at(self, r: &mut Reader<'_>, fields: &Fields, key: Key) -> Anchor {
        fields.read(r, key, |r, node| self.anchor(r, node)).unwrap_or(Anchor::Agent)
    }

    fn anchor(self, r: &mut Reader<'_>, node: &Node) -> Option<Anchor> {
        let Some(text) = node.text() else { return r.point(node).map(Anchor::Point) };
        let names = self.names.unwrap_or_default();
        if let Some(&name) = names.iter().find(|&&name| name == text) {
            return Some(Anchor::Named(name));
        }
        let built_in = ANCHORS.iter().find(|(word, _)| same_word(text, word)).map(|&(_, it)| it);
        // A brain's `home` and `target` are its own, whatever its scenario calls a place.
        if let Some(anchor) = built_in.or(r.place(text).map(Anchor::Point)) {
            return Some(anchor);
        }
        if node.is_null() || node.to_number().is_some() || text.contains([' ', ',']) {
            return r.point(node).map(Anchor::Point);
        }
        if self.names.is_none() && is_name(text.split('[').next().unwrap_or(text)) {
            return Some(Anchor::Named(text.into()));
        }
        let known = names.iter().map(|name| name.as_str());
        r.unknown(node, "point", ANCHORS.iter().map(|(word, _)| *word).chain(known))
    }
}

type Parameters<'a> = &'a [(&'static str, f64)];

fn registered<'a>(
    mut parts: impl Iterator<Item = (Name, Parameters<'a>)>,
    kind: &Node,
) -> Option<(Name, Parameters<'a>)> {
    parts.find(|(name, _)| kind.is(name.as_str()))
}

fn keys(fixed: &Map, parameters: Parameters<'_>) -> Vec<Declaration> {
    [fixed.keys(), Declaration::parameters(parameters)].concat()
}

fn arguments(
    r: &mut Reader<'_>,
    fields: &Fields,
    parameters: Parameters<'_>,
) -> Vec<(&'static str, f64)> {
    let given = |&(name, _): &(_, _)| {
        Some((name, fields.read(r, Declaration::parameter(name), Reader::number)?))
    };
    parameters.iter().filter_map(given).collect()
}

fn keep(r: &mut Reader<'_>, node: &Node, test: Test) -> Option<Test> {
    let [low, high] = match node.to_flag() {
        Some(flag) => return Some(test.keep(flag)),
        None if node.is_list() => r.range(node)?,
        None if node.entries().is_some_and(|entries| !entries.is_empty()) => {
            let fields = KEEP.fields(r, node)?;
            let [low, high] = [KEEP.at_least, KEEP.at_most].map(|key| key.read(r, &fields));
            [low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY)]
        }
        None => return r.expected(node, "a flag, `[low, high]` or `{at_least, at_most}`"),
    };
    r.check(node, test.keep_between(low, high))
}

fn advise(r: &mut Reader<'_>, query: &Query, generators: &[Node], tests: &[Node]) {
    for advice in query.advice() {
        match advice {
            Advice::Coarser { generator, room } => {
                let (name, room) = (query.generators()[generator].name(), grouped(room));
                let message = format!(
                    "this `{name}` would take the query past 4,096 points, so it is made coarser"
                );
                r.warn(&generators[generator], message)
                    .fix(format!("keep it to {room} points, or accept the wider spacing"));
            }
            Advice::CostlyFirst { costly, cheap } => {
                let [first, second] = [costly, cheap].map(|index| query.tests()[index].name());
                let message = format!(
                    "the costly test `{first}` runs ahead of the cheaper filter `{second}`"
                );
                let line = tests[cheap].place().line();
                r.warn(&tests[costly], message)
                    .fix(format!("move the `{second}` of line {line} above it: a rejected point meets no later test"));
            }
        }
    }
}
