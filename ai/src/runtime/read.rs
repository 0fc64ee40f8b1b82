//! Actor types from YAML: the very ones that a scenario gives its actors.

use std::collections::BTreeMap;
use std::path::Path;

use super::{ActorType, Patrol};
use crate::brain::{self, Brain, Catalog};
use crate::navigation::Separation;
use crate::perception::read::{PROFILE, profile};
use crate::yaml::keys::*;
use crate::yaml::{Diagnostics, Fields, Files, MAX_FILE_DEPTH, Node, Reader};
use crate::{Name, Value};

keys! {
    // Where a scenario puts an actor is no part of an `ActorType`.
    pub PLACEMENT {
        position = POINT, "Where it starts: a point, or a region to be scattered over.";
        facing = DIRECTION, "Which way it starts out looking (east).";
        count = WHOLE, "Makes that many, named `name[0]` and on, in a group and a team of this name.";
        spawned: bool = FLAG, or true, "Whether it is there in tick 0 ({}).";
        key: String = TEXT, "What its random stream and its stagger come from (its name).";
    }
    pub ACTOR("actor", "an actor") {
        ..PLACEMENT;
        r#type = TEXT, "The entry of `types` whose settings it takes.";
        radius: f32 = LENGTH, or ActorType::default().radius, "Metres ({}).";
        speed: f32 = LENGTH, or ActorType::default().speed, "Metres a second ({}).";
        turn_rate: f32 = LENGTH, or ActorType::default().turn_rate, "Degrees a second ({}).";
        brain = TEXT.or(crate::brain::BRAIN), "A brain file, or a brain written in place.";
        params = named(ANY), "Values for its brain's parameters.";
        facts = named(crate::brain::read::FIRST_VALUE), "The first values of its facts.";
        patrol: Patrol = POINTS.or(OFFSETS).by(patrol), "The points that the task `patrol` visits.";
        separation: Separation = SEPARATION.by(separation), "Keeps it apart from other actors.";
        can: Vec<Name> = each(NAME), "The capabilities that game tasks need.";
        ..PROFILE;
    }
    OFFSETS("offsets", "`patrol`") { offsets: Vec<crate::Vec3> = POINTS, "Points from where the actor starts."; }
    SEPARATION("separation", "`separation`") {
        distance: f32 = POSITIVE, "Metres between centres at which the push ends.";
        neighbours: usize = whole(1..=Separation::MAX_NEIGHBOURS), or Separation::new(0.0).neighbours,
            "How many of the nearest count ({}).";
    }
}

impl ActorType {
    /// Reads the `types` of a scenario or of a part that scenarios include, by name. `path` names
    /// the text in errors, and `files` supplies the parts and brains that it names.
    ///
    /// The file's stand-in `tasks` are passed over. A brain may call only what is in `catalog`, so
    /// a task that the game lacks is found here, and not in play.
    ///
    /// ```
    /// use stakeout_ai::{ActorType, brain::Catalog, yaml::NoFiles};
    ///
    /// let text = "
    /// types:
    ///   guard: {speed: 2, sight: {range: 12}}
    ///   sniper: {type: guard, sight: {fov: 30}}
    /// ";
    /// let types = ActorType::all_from_yaml("cast.part.yaml", text, &NoFiles, &Catalog::default())?;
    /// assert_eq!(types["sniper"].speed, 2.0);
    /// assert_eq!(types["sniper"].profile.sensors[0].range, Some(12.0));
    /// # Ok::<(), stakeout_ai::yaml::Diagnostics>(())
    /// ```
    pub fn all_from_yaml(
        path: impl AsRef<Path>,
        text: impl AsRef<[u8]>,
        files: &dyn Files,
        catalog: &Catalog,
    ) -> Result<BTreeMap<String, Self>, Diagnostics> {
        Reader::load(path, text, files, |r, root| {
            let root = r.with_includes(root);
            let params = r.declare(root.get("params"), None);
            r.with_params(params, |r| all(r, &root, catalog))
        })
    }
}

fn all(r: &mut Reader<'_>, root: &Node, catalog: &Catalog) -> Option<BTreeMap<String, ActorType>> {
    let Some(node) = root.get("types") else { return r.fail(root, "the file has no `types`") };
    for (name, entry) in root.get("places").map_or(Vec::new(), |node| r.named(node)) {
        if let Some(point) = r.point(&entry.value) {
            r.add_place(name, point);
        }
    }
    let mut catalog = catalog.clone();
    for (name, entry) in root.get("queries").map_or(Vec::new(), |node| r.named(node)) {
        if let Some(query) = crate::query::read(r, &entry.value, catalog.parts(), None) {
            catalog = catalog.query(name.as_str(), query);
        }
    }
    let types = Types::read(r, Some(node));
    let read = |(name, node): (Name, &Node)| {
        let fields = types.settings(r, node)?;
        let brain = fields.read(r, ACTOR.brain, |r, node| read_brain(r, node, &fields, &catalog));
        Some((name.to_string(), actor_type(r, &fields, brain, &catalog)))
    };
    Some(types.iter().filter_map(read).collect())
}

/// The named settings under `types`, as written.
pub struct Types {
    written: BTreeMap<Name, Node>,
}

impl Types {
    /// Takes in the map, if there is one.
    pub fn read(r: &mut Reader<'_>, node: Option<&Node>) -> Self {
        let entries = node.map_or(Vec::new(), |node| r.named(node)).into_iter();
        Self { written: entries.map(|(name, entry)| (name, entry.value)).collect() }
    }

    /// Each type's name and settings.
    pub fn iter(&self) -> impl Iterator<Item = (Name, &Node)> {
        self.written.iter().map(|(name, node)| (*name, node))
    }

    /// The settings of an actor or a type, laid over those of its `type`.
    pub fn settings(&self, r: &mut Reader<'_>, node: &Node) -> Option<Fields> {
        let merged = self.merged(r, node, 0)?;
        ACTOR.fields(r, &merged)
    }

    fn merged(&self, r: &mut Reader<'_>, node: &Node, depth: usize) -> Option<Node> {
        let Some(named) = node.get("type") else { return Some(node.clone()) };
        let named = r.resolve(&named.clone().labelled("type"));
        let Some(base) = self.written.get(&r.name(&named)?) else {
            return r.unknown(&named, "type", self.written.keys().map(|name| name.as_str()));
        };
        if depth == MAX_FILE_DEPTH {
            return r.fail(
                named,
                format!("types make a loop, or pass the limit of {MAX_FILE_DEPTH} levels"),
            );
        }
        let base = self.merged(r, base, depth + 1)?;
        Some(if base.is_map() { r.overridden(&base, node) } else { node.clone() })
    }
}

/// Reads the `brain` in a node, with the `params` among an actor's settings.
fn read_brain(r: &mut Reader<'_>, node: &Node, actor: &Fields, catalog: &Catalog) -> Option<Brain> {
    let given = actor.get(ACTOR.params).map(|params| r.filled(params));
    brain::read(r, node, given.as_ref(), false, catalog)
}

/// Reads an actor's settings. Its brain is read apart, so that actors can share one.
pub fn actor_type(
    r: &mut Reader<'_>,
    fields: &Fields,
    brain: Option<Brain>,
    catalog: &Catalog,
) -> ActorType {
    let mut kind = ActorType {
        profile: profile(r, fields, catalog.senses()),
        brain,
        radius: ACTOR.radius.read(r, fields),
        speed: ACTOR.speed.read(r, fields),
        turn_rate: ACTOR.turn_rate.read(r, fields),
        can: ACTOR.can.read(r, fields).unwrap_or_default(),
        separation: ACTOR.separation.read(r, fields),
        ..ActorType::default()
    };
    ACTOR.patrol.set(r, fields, &mut kind.patrol);
    if let Some(node) = fields.get(ACTOR.facts) {
        kind.facts = brain::read::read_facts(r, node, &mut kind.renamed_facts);
        check_facts(r, node, &kind);
    }
    if !fields.has(ACTOR.brain) && !r.is_partial() {
        fields.refuse(r, &[ACTOR.params], "gives values to a brain, and there is none");
    }
    kind
}

fn patrol(r: &mut Reader<'_>, node: &Node) -> Option<Patrol> {
    match node.is_map() {
        true => OFFSETS
            .fields(r, node)
            .and_then(|it| OFFSETS.offsets.require(r, &it))
            .map(Patrol::Offsets),
        false => r.points(node).map(Patrol::Points),
    }
}

fn separation(r: &mut Reader<'_>, node: &Node) -> Option<Separation> {
    let fields = SEPARATION.fields(r, node)?;
    let neighbours = SEPARATION.neighbours.read(r, &fields);
    Some(Separation::new(SEPARATION.distance.require(r, &fields)?).with_neighbours(neighbours))
}

/// An actor may have facts beyond its brain's, but those that both have must be of one type.
fn check_facts(r: &mut Reader<'_>, node: &Node, kind: &ActorType) {
    let declared = kind.brain.as_ref().map_or(&[][..], Brain::facts);
    for entry in node.entries().unwrap_or_default() {
        let value = |facts: &[(Name, Value)]| {
            facts.iter().find(|(name, _)| *name == entry.name()).map(|fact| fact.1)
        };
        match (value(declared), value(&kind.facts)) {
            (Some(first), Some(own))
                if !own.is_none() && !first.is_none() && own.kind() != first.kind() =>
            {
                let (name, first, own) = (entry.name(), first.kind(), own.kind());
                r.error(&entry.value, format!("the brain's fact `{name}` is {first}, not {own}"));
            }
            (None, _) => {
                let names = declared.iter().map(|(name, _)| name.as_str());
                if let Some(meant) = crate::yaml::closest(entry.name(), names) {
                    r.warn(
                        &entry.key,
                        format!("the brain has no fact called {}", entry.key.described()),
                    )
                    .fix(format!("did you mean `{meant}`?"));
                }
            }
            _ => {}
        }
    }
}
