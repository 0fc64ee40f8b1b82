//! Queries from YAML.

use std::path::Path;

use super::definition::MAX_PARTS;
use super::generator::MAX_DEPTH;
use super::{Advice, Anchor, Fan, Generator, Parts, Query, Test};
use crate::scoring::read::{SHAPING, factor};
use crate::yaml::{Diagnostics, Entry, Fields, NoFiles, Node, Reader, grouped, is_name, same_word};
use crate::{Error, Name};

/// The height in metres at which a query casts rays, unless it says otherwise.
const EYE: f32 = 1.5;

const QUERY_KEYS: &[&str] = &["params", "generate", "tests"];
const TEST_KEYS: &[&str] = &["test", "to", "keep", "score"];
const TESTS: &[&str] =
    &["navigable", "distance", "line_of_sight", "path_cost", "angle", "clearance"];
const GENERATORS: &[(&str, &[&str])] = &[
    ("here", &[]),
    ("grid", &["around", "extent", "spacing"]),
    ("ring", &["around", "radius", "count"]),
    ("donut", &["around", "inner", "outer", "rings", "count"]),
    ("cone", &["from", "toward", "fan", "range", "spacing"]),
    ("points", &[]),
    ("known", &[]),
    ("posts", &["from", "toward", "fan", "range", "steps", "depth", "eye"]),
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
        let mut params = r.declare(node.get("params"), None);
        r.params().iter().for_each(|(name, value)| params.set(name.into(), value.clone()));
        r.with_params(params, |r| self.body(r, node))
    }

    fn body(self, r: &mut Reader<'_>, node: &Node) -> Option<Query> {
        let errors = r.errors();
        let fields = r.fields(node, "a query", QUERY_KEYS)?;
        let misspelt = r.errors() > errors;
        let mut list = |key| fields.get(key).map_or(Vec::new(), |node| r.list(node));
        let (sources, checks) = (list("generate"), list("tests"));
        let generators: Vec<_> = sources.iter().filter_map(|at| self.generator(r, at)).collect();
        let tests: Vec<_> = checks.iter().filter_map(|at| self.test(r, at)).collect();

        let at = |key| fields.key(key).unwrap_or(node);
        for (key, count) in [("generate", sources.len()), ("tests", checks.len())] {
            if count > MAX_PARTS {
                r.error(at(key), format!("`{key}` has {count} entries; the limit is {MAX_PARTS}"));
            }
        }
        if sources.is_empty() && !misspelt {
            r.error(at("generate"), "this query has no generator, so it has no points")
                .fix("add one, such as `generate: {grid: {extent: 5}}`".to_owned());
        }
        let is_unscored = tests.iter().all(|test| test.factor.is_none());
        if is_unscored && tests.len() == checks.len() && !misspelt {
            let example = "{test: distance, score: {range: [0, 20], curve: falling}}";
            r.error(at("tests"), "no test of this query has a `score`, so no point can be best")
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
            let fields = r.fields(settings, name.as_str(), &keys(&["around"], parameters))?;
            let (around, arguments) =
                (self.anchor_at(r, &fields, "around"), arguments(r, &fields, parameters));
            return r.check(kind, self.parts.generator(name.as_str(), around, &arguments));
        }
        let Some(&(name, keys)) = GENERATORS.iter().find(|(name, _)| kind.is(name)) else {
            let own = self.parts.generators().map(|(name, _)| name.as_str());
            return r.unknown(
                kind,
                "generator",
                GENERATORS.iter().map(|(name, _)| *name).chain(own),
            );
        };
        if name == "points" {
            return self.points(r, kind, settings);
        }
        let fields = r.fields(settings, name, keys)?;
        let generator = self.built_in(r, name, &fields)?;
        r.check(&fields, generator)
    }

    fn built_in(
        self,
        r: &mut Reader<'_>,
        name: &str,
        fields: &Fields,
    ) -> Option<Result<Generator, Error>> {
        let around = self.anchor_at(r, fields, "around");
        let spacing = fields.read(r, "spacing", positive).unwrap_or(1.0);
        let [count, rings, steps] =
            [("count", 8), ("rings", 3), ("steps", 16)].map(|(key, usual)| {
                fields.read(r, key, |r, node| r.whole(node, 1..=u32::MAX)).unwrap_or(usual)
            });
        let depth = fields.read(r, "depth", |r, node| r.whole(node, 0..=MAX_DEPTH)).unwrap_or(4);
        let eye = fields.read(r, "eye", Reader::length).unwrap_or(EYE);
        Some(match name {
            "here" => Ok(Generator::here()),
            "known" => Ok(Generator::known()),
            "grid" => Generator::grid(around, fields.require(r, "extent", length)?, spacing),
            "ring" => Generator::ring(around, fields.require(r, "radius", length)?, count),
            "donut" => {
                let [inner, outer] = ["inner", "outer"].map(|key| fields.require(r, key, length));
                Generator::donut(around, inner?, outer?, rings, count)
            }
            "cone" => Generator::cone(self.fan(r, fields)?, spacing),
            _ => Generator::posts(self.fan(r, fields)?, steps, depth, eye),
        })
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
        let degrees = fields.read(r, "fan", |r, node| r.number_in(node, 0.0..=360.0));
        let from = self.anchor_at(r, fields, "from");
        let toward = fields.read(r, "toward", |r, node| self.anchor(r, node));
        let range = fields.require(r, "range", positive)?;
        let fan = r.check(fields, Fan::new(degrees.unwrap_or(90.0), range))?.from(from);
        Some(toward.map_or(fan, |toward| fan.toward(toward)))
    }

    fn test(self, r: &mut Reader<'_>, node: &Node) -> Option<Test> {
        let errors = r.errors();
        let node = &match node.text() {
            Some(_) => Node::map(node, [Entry::new(Node::scalar(node, "test"), node.clone())]),
            None => node.clone(),
        };
        let kind = node.get("test").map(|kind| r.resolve(kind));
        let own = kind.as_ref().and_then(|kind| registered(self.parts.tests(), kind));
        let parameters = own.map_or(&[("eye", 0.0)][..], |(_, parameters)| parameters);
        let fields = r.fields(node, "a test", &keys(TEST_KEYS, parameters))?;
        let test = fields.require(r, "test", |r, kind| match own {
            Some((name, _)) => {
                let arguments = arguments(r, &fields, parameters);
                r.check(kind, self.parts.test(name.as_str(), &arguments))
            }
            None => self.built_in_test(r, kind, &fields),
        });
        let to = self.anchor_at(r, &fields, "to");
        let factor = fields.read(r, "score", |r, node| {
            let fields = SHAPING.fields(r, node)?;
            factor(r, &fields)
        });
        let mut test = test?.to(to);
        test.factor = factor;
        if let Some(node) = fields.get("keep") {
            test = keep(r, node, test)?;
        }
        (r.errors() == errors).then_some(test)
    }

    fn built_in_test(self, r: &mut Reader<'_>, kind: &Node, fields: &Fields) -> Option<Test> {
        let Some(&name) = TESTS.iter().find(|name| kind.is(name)) else {
            let own = self.parts.tests().map(|(name, _)| name.as_str());
            return r.unknown(kind, "test", TESTS.iter().copied().chain(own));
        };
        if name == "line_of_sight" {
            let eye = fields.read(r, "eye", Reader::length).unwrap_or(EYE);
            return r.check(kind, Test::line_of_sight(eye));
        }
        let unread: &[_] =
            if matches!(name, "navigable" | "clearance") { &["eye", "to"] } else { &["eye"] };
        fields.refuse(r, unread, &format!("means nothing to the test `{name}`"));
        Some(match name {
            "navigable" => Test::navigable(),
            "distance" => Test::distance(),
            "path_cost" => Test::path_cost(),
            "angle" => Test::angle(),
            _ => Test::clearance(),
        })
    }

    fn anchor_at(self, r: &mut Reader<'_>, fields: &Fields, key: &str) -> Anchor {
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

fn keys(fixed: &[&'static str], parameters: Parameters<'_>) -> Vec<&'static str> {
    fixed.iter().copied().chain(parameters.iter().map(|&(name, _)| name)).collect()
}

fn arguments(
    r: &mut Reader<'_>,
    fields: &Fields,
    parameters: Parameters<'_>,
) -> Vec<(&'static str, f64)> {
    let given = |&(name, _): &(_, _)| Some((name, fields.read(r, name, Reader::number)?));
    parameters.iter().filter_map(given).collect()
}

/// Lengths stay `f64`, so that a spacing of 0.1 divides an extent as it does on paper.
fn length(r: &mut Reader<'_>, node: &Node) -> Option<f64> {
    r.length(node).and(node.to_number())
}

fn positive(r: &mut Reader<'_>, node: &Node) -> Option<f64> {
    r.positive(node).and(node.to_number())
}

fn keep(r: &mut Reader<'_>, node: &Node, test: Test) -> Option<Test> {
    let [low, high] = match node.to_flag() {
        Some(flag) => return Some(test.keep(flag)),
        None if node.is_list() => r.range(node)?,
        None if node.entries().is_some_and(|entries| !entries.is_empty()) => {
            let fields = r.fields(node, "`keep`", &["at_least", "at_most"])?;
            [("at_least", f64::NEG_INFINITY), ("at_most", f64::INFINITY)]
                .map(|(key, open)| fields.read(r, key, Reader::number).unwrap_or(open))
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
