//! A scenario as one tree that needs no other file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use stakeout_ai::Rate;
use stakeout_ai::geometry::{Shape, Tiles};
use stakeout_ai::yaml::{
    MAX_FILE_DEPTH, MapEntry, Node, NodeKind, Params, is_name, same_word, tidy,
};

use super::Subject;
use super::trial::Broke;
use super::variation::Variation;
use super::yaml::Yaml;
use crate::judge::must_be_named;
use crate::scenario::Scenario;

/// What is about the original file, and not about one run of it.
const DROPPED: [&str; 7] = ["include", "cases", "vary", "disturb", "expect", "name", "tags"];

/// The order in which a person would write a file's keys.
const ORDER: [&str; 18] = [
    "name", "game", "duration", "rate", "seed", "params", "budget", "allow", "lints", "world",
    "places", "regions", "teams", "queries", "tasks", "types", "actors", "script",
];

#[derive(Clone)]
pub(super) struct Draft {
    pub(super) tree: Yaml,
    /// The files whose text is now in the tree.
    pub(super) copied: BTreeSet<PathBuf>,
    pub(super) rate: Rate,
}

/// Which of the files that a scenario names go into the tree. The others stay paths.
#[derive(Clone, Copy)]
pub(super) struct Inline {
    pub(super) brains: bool,
    pub(super) level: bool,
}

struct Flattener<'a> {
    subject: &'a Subject<'a>,
    inline: Inline,
    copied: BTreeSet<PathBuf>,
    depth: usize,
}

impl Draft {
    /// The file in the variation's case, which makes `scenario`, with only the invariant that broke.
    pub(super) fn new(
        subject: &Subject<'_>,
        (variation, scenario): (&Variation, &Scenario),
        broke: Broke,
        inline: Inline,
    ) -> Self {
        let merged = subject.loader.merged(&subject.root, &subject.case(variation));
        let mut flattener = Flattener { subject, inline, copied: BTreeSet::new(), depth: 0 };
        let entries = own(&merged).filter(|entry| !DROPPED.iter().any(|key| entry.key.is(key)));
        let mut tree = Yaml::map(entries.map(|MapEntry { key, value, .. }| {
            let key = key.text().unwrap_or_default();
            let value =
                parameter(value, &scenario.params).filter(|it| it.is_list()).unwrap_or(value);
            (key, flattener.tree(value, ["", key], &scenario.params))
        }));

        // A case may give a parameter that has no default, and a default may use that.
        let mut params = match tree.take("params") {
            Some(Yaml::Map(declared)) => declared,
            _ => Vec::new(),
        };
        for entry in &subject.file.cases[variation.case].params {
            let value = flattener.tree(&entry.value, ["params", ""], &Params::default());
            match params.iter_mut().find(|(name, _)| name == entry.name()) {
                Some((_, default)) => *default = value,
                None => params.insert(0, (entry.name().to_owned(), value)),
            }
        }
        if !params.is_empty() {
            tree.set("params", Yaml::Map(params));
        }

        let invariants = tree.take("invariants").map_or(Vec::new(), Yaml::into_items);
        let broken =
            if let Broke::Invariant(index) = broke { invariants.get(index).cloned() } else { None };
        // A file must check something, even if it is there for a lint.
        let broken = broken.unwrap_or_else(|| Yaml::map([("always", Yaml::text(true))]));
        tree.set("invariants", Yaml::List(vec![broken]));
        if let Broke::Lint(lint) = broke
            && must_be_named(lint)
            && !scenario.exploring.named.contains(&lint)
        {
            let mut lints = tree
                .take("lints")
                .filter(|it| matches!(it, Yaml::Map(_)))
                .unwrap_or(Yaml::Map(Vec::new()));
            lints.set(lint, Yaml::Map(Vec::new()));
            tree.set("lints", lints);
        }
        variation.rate.iter().for_each(|rate| tree.set("rate", Yaml::text(rate.hertz())));
        declare_groups(&mut tree, scenario);
        if inline.level {
            draw_level(&mut tree, scenario);
        }
        Self { tree, copied: flattener.copied, rate: subject.rate(variation) }
    }

    /// The scenario that a variation makes of it.
    pub(super) fn varied(&self, variation: &Variation) -> Yaml {
        let mut tree = self.tree.clone();
        if let Some(Yaml::Map(params)) = tree.get_mut("params") {
            for (name, value) in params {
                if let Some((_, choice)) =
                    variation.values.iter().find(|(it, _)| it.as_str() == name)
                {
                    *value = choice.to_yaml(self.rate);
                }
            }
        }
        let mut script = tree.take("script").map_or(Vec::new(), Yaml::into_items);
        script.extend(variation.script(self.rate));
        if !script.is_empty() {
            tree.set("script", Yaml::List(script));
        }
        in_order(&mut tree);
        tree
    }
}

/// A group that only `set` gives may pass for a slip once the entries that ask about it are gone. A
/// type that has it says otherwise, and is shrunk away where it is not needed.
fn declare_groups(tree: &mut Yaml, scenario: &Scenario) {
    let late = scenario.names.groups.iter().filter(|(_, members)| members.is_empty());
    let late: Vec<_> = late.map(|(name, _)| Yaml::text(name)).collect();
    if !late.is_empty() {
        let mut types = tree.take("types").unwrap_or(Yaml::Map(Vec::new()));
        types.set("in_later_groups", Yaml::map([("groups", Yaml::List(late))]));
        tree.set("types", types);
    }
}

pub(super) fn in_order(tree: &mut Yaml) {
    if let Yaml::Map(entries) = tree {
        entries.sort_by_key(|(key, _)| {
            ORDER.iter().position(|it| same_word(key, it)).unwrap_or(ORDER.len())
        });
    }
}

/// A map's entries, less those from `<<` that give way to the same key in another spelling.
fn own(node: &Node) -> impl Iterator<Item = &MapEntry> {
    let entries = node.entries().unwrap_or_default();
    let gives_way =
        |entry: &MapEntry| entries.iter().any(|it| !it.merged && it.key.is(entry.name()));
    entries.iter().filter(move |entry| !entry.merged || !gives_way(entry))
}

fn parameter<'p>(node: &Node, params: &'p Params) -> Option<&'p Node> {
    params.get(node.text()?.strip_prefix('$')?)
}

impl Flattener<'_> {
    /// `keys` are the two that lead to the node.
    fn tree(&mut self, node: &Node, keys: [&str; 2], params: &Params) -> Yaml {
        let is = |index: usize, key| same_word(keys[index], key);
        let holds_yaml = is(1, "brain") || is(1, "use") || is(0, "queries");
        let holds_level = ["map_file", "mesh", "navmesh"]
            .into_iter()
            .any(|key| is(1, key) || (is(0, key) && is(1, "path")));
        // A path is relative to the file that holds it, so a parameter can't be left to carry one.
        let given =
            parameter(node, params).filter(|value| holds_yaml || holds_level || value.is_map());
        let node = given.unwrap_or(node);
        match node.kind() {
            NodeKind::List(items) => {
                Yaml::List(items.iter().map(|it| self.tree(it, keys, params)).collect())
            }
            NodeKind::Map(_) => {
                // A brain with parameters of its own hides the scenario's.
                let hidden = Params::default();
                let params =
                    if holds_yaml && node.get("params").is_some() { &hidden } else { params };
                Yaml::map(
                    own(node)
                        .map(|it| (it.name(), self.tree(&it.value, [keys[1], it.name()], params))),
                )
            }
            NodeKind::Scalar(text)
                if holds_yaml || holds_level || (is(0, "params") && text.contains(".y")) =>
            {
                let folder = node.place().path().parent().unwrap_or(Path::new(""));
                let path = folder.join(text.replace('\\', "/"));
                match path.is_file() {
                    true if holds_yaml => self.file(&path, keys),
                    true => Yaml::Path(path),
                    false => node.into(),
                }
            }
            // For a game, quotes tell a text from a number.
            NodeKind::Scalar(text)
                if node.is_quoted()
                    && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
                    && self.subject.first.origin.is_game() =>
            {
                Yaml::Quoted(text.to_owned())
            }
            _ => node.into(),
        }
    }

    fn file(&mut self, path: &Path, keys: [&str; 2]) -> Yaml {
        let wanted = self.inline.brains && self.depth <= MAX_FILE_DEPTH;
        let Some(root) = wanted.then(|| self.subject.loader.tree(path)).flatten() else {
            return Yaml::Path(path.to_owned());
        };
        self.copied.insert(tidy(path));
        self.depth += 1;
        let tree = self.tree(&root, keys, &Params::default());
        self.depth -= 1;
        tree
    }
}

/// Puts a drawn map, walls and places in the stead of a `map_file`.
fn draw_level(tree: &mut Yaml, scenario: &Scenario) -> Option<()> {
    let tiles = scenario.world.walls.tiles()?;
    let world = tree.get_mut("world")?;
    world.take("map_file")?;
    let mut settings = world.take("legend").unwrap_or(Yaml::Null);
    let (rows, legend) = rows(tiles, scenario.world.tile_costs.as_deref());
    world.set("map", Yaml::Text(rows));
    if !legend.is_empty() {
        world.set("legend", Yaml::Map(legend));
    }
    let mut walls = match world.take("walls") {
        Some(Yaml::Map(own)) => own,
        _ => Vec::new(),
    };
    let of_level = scenario.world.wall_names.len().saturating_sub(walls.len());
    let mut drawn = Vec::new();
    for (name, wall) in
        scenario.world.wall_names.iter().zip(scenario.world.walls.list()).take(of_level)
    {
        for shape in &wall.shapes {
            let keeps_name = is_name(name.as_str()) && wall.shapes.len() == 1;
            let name =
                if keeps_name { name.to_string() } else { format!("wall_{}", drawn.len() + 1) };
            let outline = outline(shape, legend_settings(&mut settings, &name));
            drawn.push((name, outline));
        }
    }
    drawn.append(&mut walls);
    if !drawn.is_empty() {
        world.set("walls", Yaml::Map(drawn));
    }
    name_places(tree, scenario);
    Some(())
}

/// Spells out every place that a file can declare, those of its map among them.
pub(super) fn name_places(tree: &mut Yaml, scenario: &Scenario) {
    let places = scenario.places.iter().filter(|(name, _)| is_name(name.as_str()));
    let places: Vec<_> = places.map(|(name, at)| (name.to_string(), point(*at))).collect();
    if !places.is_empty() {
        tree.set("places", Yaml::Map(places));
    }
}

fn point(at: stakeout_ai::Vec3) -> Yaml {
    let coordinates = if at.y == 0.0 { vec![at.x, at.z] } else { vec![at.x, at.y, at.z] };
    Yaml::List(coordinates.into_iter().map(Yaml::text).collect())
}

/// What a legend says of a wall, beside its name.
fn legend_settings(legend: &mut Yaml, wall: &str) -> Yaml {
    let Yaml::Map(entries) = legend else { return Yaml::Map(Vec::new()) };
    let mut settings = entries.iter().map(|(_, entry)| entry.clone());
    let found = settings.find_map(|mut it| (it.take("wall")? == Yaml::text(wall)).then_some(it));
    found.unwrap_or(Yaml::Map(Vec::new()))
}

fn outline(shape: &Shape, mut wall: Yaml) -> Yaml {
    if shape.is_rect() {
        wall.set("min", point(shape.bounds().min));
        wall.set("max", point(shape.bounds().max));
    } else {
        wall.set("polygon", Yaml::List(shape.outline().iter().copied().map(point).collect()));
    }
    wall
}

/// The rows of a map, and a legend for the costs that have no digit.
fn rows(tiles: &Tiles, costs: Option<&[u8]>) -> (String, Vec<(String, Yaml)>) {
    // Braille has a character for each cost, and none of them is a letter.
    let mark = |cost: u8| char::from_u32(0x2800 + u32::from(cost)).unwrap_or('.');
    let (mut text, mut dear) = (String::new(), BTreeSet::new());
    for row in 0..tiles.rows() {
        for column in 0..tiles.columns() {
            text.push(match costs.map_or(1, |costs| costs[row * tiles.columns() + column]) {
                _ if tiles.is_solid(column, row) => '#',
                0 | 1 => '.',
                cost @ 2..=9 => char::from(b'0' + cost),
                cost => {
                    dear.insert(cost);
                    mark(cost)
                }
            });
        }
        text.push('\n');
    }
    let entry = |cost| (mark(cost).to_string(), Yaml::map([("cost", Yaml::text(cost))]));
    (text, dear.into_iter().map(entry).collect())
}
