//! Actor types from YAML: the very ones that a scenario gives its actors.

use std::collections::BTreeMap;
use std::path::Path;

use super::{ActorType, Patrol};
use crate::brain::read::{FactNotes, read_facts};
use crate::brain::{self, Brain, Catalog, Squad};
use crate::navigation::{Avoid, Separation};
use crate::perception::read::{PROFILE, profile};
use crate::yaml::keys::*;
use crate::yaml::{Diagnostics, Fields, Files, MAX_FILE_DEPTH, Node, Reader};
use crate::{Name, Time, Value};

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
        solid: bool = FLAG, or false, "Whether it and other solid actors are in each other's way ({}).";
        avoid: Option<Avoid> = FLAG.or(AVOID).by(avoid), "How a solid actor steers round others. `false` leaves only the blocking.";
        acceleration: f32 = Schema::Keyword("none").or(NUMBER).by(acceleration),
            "Metres a second by which its velocity can change in a second (none: any).";
        blocks: Vec<bool> = each(keywords(&[("sight", true)])), "`[sight]` makes its body hide what is behind it.";
        squad = TEXT, "The entry of `squads` that it starts in.";
        can: Vec<Name> = each(NAME), "The capabilities that game tasks need.";
        ..PROFILE;
    }
    OFFSETS("offsets", "`patrol`") { offsets: Vec<crate::Vec3> = POINTS, "Points from where the actor starts."; }
    AVOID("avoid", "`avoid`") {
        horizon: Time = TIME, or Avoid::default().horizon, "How far ahead it looks ({}).";
        neighbours: usize = whole(1..=Avoid::MAX_NEIGHBOURS), or Avoid::default().neighbours,
            "How many of the nearest it looks out for ({}).";
        priority: f32 = SIGNED, or Avoid::default().priority, "Where two can't pass, the lower gives way ({}).";
    }
    pub SQUAD("squad", "a squad") {
        facts = named(crate::brain::read::FIRST_VALUE), "The facts that its members share, with their first values.";
        tokens = named(WHOLE), "How many members can be `holding` each kind of token at once.";
    }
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
        load(path, text, files, |r, root| all(r, root, catalog))
    }
}

impl Squad {
    /// Reads the `squads` of the same files as [`ActorType::all_from_yaml`] does. A type has its own
    /// squad already, so only those that no type names must be [added](crate::Runtime::add_squad).
    pub fn all_from_yaml(
        path: impl AsRef<Path>,
        text: impl AsRef<[u8]>,
        files: &dyn Files,
    ) -> Result<Vec<Self>, Diagnostics> {
        load(path, text, files, |r, root| Some(squads(r, root.get("squads"))))
    }
}

/// Reads a file with its parts, its parameters and its places.
fn load<T>(
    path: impl AsRef<Path>,
    text: impl AsRef<[u8]>,
    files: &dyn Files,
    read: impl FnOnce(&mut Reader<'_>, &Node) -> Option<T>,
) -> Result<T, Diagnostics> {
    Reader::load(path, text, files, |r, root| {
        let root = r.with_includes(root);
        let params = r.declare(root.get("params"), None);
        r.with_params(params, |r| {
            for (name, entry) in root.get("places").map_or(Vec::new(), |node| r.named(node)) {
                if let Some(point) = r.point(&entry.value) {
                    r.add_place(name, point);
                }
            }
            read(r, &root)
        })
    })
}

/// Reads the map under `squads`, if there is one.
pub fn squads(r: &mut Reader<'_>, node: Option<&Node>) -> Vec<Squad> {
    let entries = node.map_or(Vec::new(), |node| r.named(node)).into_iter();
    let squads = entries.map(|(name, entry)| {
        let (mut squad, mut notes) = (Squad::new(name), FactNotes::default());
        let Some(fields) = SQUAD.fields(r, &entry.value) else { return squad };
        squad.facts =
            fields.get(SQUAD.facts).map_or(Vec::new(), |node| read_facts(r, node, &mut notes));
        (squad.renamed_facts, squad.words) = (notes.renamed, notes.words);
        for (token, count) in fields.get(SQUAD.tokens).map_or(Vec::new(), |node| r.named(node)) {
            squad.tokens.push((token, r.whole(&count.value, 0..=u32::MAX).unwrap_or(0)));
        }
        r.check(&fields, squad.check().map(drop));
        squad
    });
    squads.collect()
}

fn all(r: &mut Reader<'_>, root: &Node, catalog: &Catalog) -> Option<BTreeMap<String, ActorType>> {
    let Some(node) = root.get("types") else { return r.fail(root, "the file has no `types`") };
    let mut catalog =
        squads(r, root.get("squads")).into_iter().fold(catalog.clone(), Catalog::squad);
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
        solid: ACTOR.solid.read(r, fields),
        acceleration: ACTOR.acceleration.read(r, fields).filter(|it| it.is_finite()),
        blocks_sight: ACTOR.blocks.read(r, fields).is_some_and(|it| !it.is_empty()),
        ..ActorType::default()
    };
    ACTOR.avoid.set(r, fields, &mut kind.avoid);
    if !fields.has(ACTOR.solid) && !r.is_partial() {
        fields.refuse(r, &[ACTOR.avoid], "is for an actor that is `solid: true`");
    }
    kind.squad =
        fields.read(r, ACTOR.squad, |r, node| squad(r, node, catalog.squads(), &[&kind])).flatten();
    ACTOR.patrol.set(r, fields, &mut kind.patrol);
    if let Some(node) = fields.get(ACTOR.facts) {
        let of_brain = kind.brain.as_ref().map_or(&[][..], Brain::fact_words);
        let mut notes = FactNotes { words: of_brain.to_vec(), ..FactNotes::default() };
        kind.facts = read_facts(r, node, &mut notes);
        (kind.renamed_facts, kind.fact_words) =
            (notes.renamed, notes.words.split_off(of_brain.len()));
        check_facts(r, node, &kind);
    }
    if !fields.has(ACTOR.brain) && !r.is_partial() {
        fields.refuse(r, &[ACTOR.params], "gives values to a brain, and there is none");
    }
    kind
}

/// The squad that the node names, which must have all that the types' brains use; or `none`.
pub fn squad(
    r: &mut Reader<'_>,
    node: &Node,
    squads: &[Squad],
    kinds: &[&ActorType],
) -> Option<Option<Squad>> {
    let Some(squad) = squads.iter().find(|squad| node.text() == Some(squad.name.as_str())) else {
        let is_none = node.is_null() || node.is("none") || r.is_partial();
        let known = squads.iter().map(|squad| squad.name.as_str());
        return if is_none { Some(None) } else { r.unknown(node, "squad", known) };
    };
    if let Some((what, name)) = kinds.iter().find_map(|kind| kind.brain.as_ref()?.missed_in(squad))
    {
        let message = format!("the brain uses the {what} `{name}`, which `{}` lacks", squad.name);
        r.error(node, message).fix(format!("add it to the squad's `{what}s`"));
    }
    Some(Some(squad.clone()))
}

fn avoid(r: &mut Reader<'_>, node: &Node) -> Option<Option<Avoid>> {
    if !node.is_map() {
        return r.flag(node).map(|avoids| avoids.then(Avoid::default));
    }
    let fields = AVOID.fields(r, node)?;
    let (horizon, neighbours) = (AVOID.horizon.read(r, &fields), AVOID.neighbours.read(r, &fields));
    let avoid = Avoid { horizon, neighbours, priority: AVOID.priority.read(r, &fields) };
    r.check(&fields, avoid.validate()).map(|()| Some(avoid))
}

fn acceleration(r: &mut Reader<'_>, node: &Node) -> Option<f32> {
    if node.is("none") { Some(f32::INFINITY) } else { r.positive(node) }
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
