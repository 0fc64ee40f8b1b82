//! Brains from YAML. Reading gives the same unchecked tree as Rust's builders do, with a note of
//! where each part was written, so that the one checker's faults can be shown in place.

mod facts;
mod machine;
mod tasks;
mod text;
mod word;

pub(crate) use facts::{FIRST_VALUE, FactNotes, read_facts};
use facts::{RENAMED, fact};
pub use machine::{STATE, TRANSITION};
pub use tasks::{TASK, task_kinds};
pub(super) use word::{Word, settings, word};

use std::collections::BTreeSet;
use std::path::Path;

use super::author::{Fact, Origin, Reference};
use super::compile::{Fault, MAX_TASKS, compile};
use super::{Brain, BrainBuilder, Catalog, Task};
use crate::yaml::keys::*;
use crate::yaml::{Diagnostics, Fields, Files, MapEntry, Node, Params, Reader};
use crate::{Name, Value, query};
use machine::MACHINE;
use tasks::{ANY_TASK, TARGETING};

keys! {
    pub BRAIN("brain", "a brain") {
        params = named(ANY), "Each parameter's default. An actor may give others.";
        facts = named(FIRST_VALUE), "The game's own flags, numbers and points, with their first values.";
        queries = named(query::ANY_QUERY), "Named queries, as paths or written in place.";
        targeting = TARGETING, "Replaces the default choice of a target.";
        r#do = ANY_TASK, "The brain's one task, if it is no machine.";
        ..MACHINE;
    }
}

impl Brain {
    /// Reads a brain file. `path` names it in errors, and `files` supplies those that it names.
    ///
    /// ```
    /// use stakeout_ai::brain::{Brain, Catalog};
    /// use stakeout_ai::yaml::NoFiles;
    ///
    /// let text = "do: {priority: [{while: sees_targt, chase: target}, patrol]}";
    /// let error = Brain::from_yaml("guard.brain.yaml", text, &NoFiles, &Catalog::default());
    /// assert_eq!(
    ///     error.unwrap_err().to_string().trim(),
    ///     "guard.brain.yaml:1:25: error: nothing is called `sees_targt` (did you mean `sees_target`?)"
    /// );
    /// ```
    pub fn from_yaml(
        path: impl AsRef<Path>,
        text: impl AsRef<[u8]>,
        files: &dyn Files,
        catalog: &Catalog,
    ) -> Result<Self, Diagnostics> {
        Reader::load(path, text, files, |r, root| read(r, root, None, false, catalog))
    }
}

/// Reads a brain that is written in place or named by a path. `given` holds values for its
/// parameters, which have been filled in themselves. A brain that `is_patch` for the one that they were
/// given to may lack some of them.
pub fn read(
    r: &mut Reader<'_>,
    node: &Node,
    given: Option<&Node>,
    is_patch: bool,
    catalog: &Catalog,
) -> Option<Brain> {
    let errors = r.errors();
    let node = r.resolve(node);
    let mut reading = Reading {
        catalog,
        origins: Vec::new(),
        points: Vec::new(),
        given: given.map_or(Vec::new(), |given| r.named(given)),
        declared: (!is_patch).then(BTreeSet::new),
        in_file: false,
        depth: 0,
        tasks: 0,
    };
    let written = match node.text() {
        Some(_) if !node.is_null() => r.within_own_file(&node, |r, root| {
            reading.in_file = true;
            r.with_params(Params::default(), |r| reading.brain(r, root, &Params::default()))
        }),
        _ => reading.brain(r, &node, &Params::default()),
    };
    let written = written.filter(|_| reading.tasks <= MAX_TASKS)?;
    reading.check_given(r);
    let read_well = r.errors() == errors;
    let (mut definition, faults) = compile(&written, catalog);
    // A part that could not be read is left out, which may be all that a warning is about.
    for fault in faults.into_iter().filter(|fault| read_well || !fault.is_warning) {
        reading.report(r, &node, fault);
    }
    for part in &mut definition.parts {
        part.place = reading.node(part.origin).map(|node| node.place().clone());
    }
    (r.errors() == errors).then(|| Brain::new(definition))
}

pub(super) struct Reading<'c> {
    catalog: &'c Catalog,
    origins: Vec<Node>,
    /// The facts met so far that can hold a point, which a query may name.
    points: Vec<Name>,
    /// An actor's values for parameters, whether of this brain or of one that it uses.
    given: Vec<(Name, MapEntry)>,
    /// The parameters that those brains declare, unless one of them could not be read.
    declared: Option<BTreeSet<String>>,
    /// Whether the text is a file of its own, and so can't name a scenario's places.
    in_file: bool,
    /// How many tasks are being read, one inside the other.
    depth: usize,
    /// How many have been met in all.
    tasks: usize,
}

impl Reading<'_> {
    fn origin(&mut self, node: &Node) -> Origin {
        self.origins.push(node.clone());
        u32::try_from(self.origins.len() - 1).ok()
    }

    fn node(&self, origin: Origin) -> Option<&Node> {
        self.origins.get(origin? as usize)
    }

    pub(super) fn reference(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Reference> {
        Some(Reference { name: r.name(node)?, origin: self.origin(node) })
    }

    fn report(&self, r: &mut Reader<'_>, whole: &Node, fault: Fault) {
        let node = self.node(fault.origin).unwrap_or(whole);
        let place = match fault.within {
            Some((_, span)) if node.text().is_some() && span.start < span.end => {
                node.place_of(span.start..span.end)
            }
            _ => node.place().clone(),
        };
        let report = if fault.is_warning { Reader::warn } else { Reader::error };
        report(r, place, fault.message).fix(fault.help);
    }

    fn check_given(&self, r: &mut Reader<'_>) {
        let Some(declared) = &self.declared else { return };
        for (_, entry) in self.given.iter().filter(|(_, entry)| !declared.contains(entry.name())) {
            r.unknown::<()>(&entry.key, "parameter", declared.iter().map(String::as_str));
        }
    }

    /// Each parameter takes the actor's value, or else the `outer` brain's, or else its default.
    fn brain(&mut self, r: &mut Reader<'_>, node: &Node, outer: &Params) -> Option<BrainBuilder> {
        let defaults = node.get(BRAIN.params.name);
        let declared = defaults.map(|node| r.resolve(node));
        let declared = declared.as_ref().and_then(Node::entries).unwrap_or_default();
        if let Some(names) = self.declared.as_mut().filter(|_| !self.given.is_empty()) {
            names.extend(declared.iter().map(|entry| entry.name().to_owned()));
        }
        let given = declared.iter().filter_map(|entry| {
            let own = self.given.iter().find(|(name, _)| *name == entry.name());
            let value = own.map(|(_, own)| &own.value).or(outer.get(entry.name()))?;
            Some(MapEntry::new(entry.key.clone(), value.clone()))
        });
        let scope = r.declare(defaults, Some(&Node::map(node, given.collect::<Vec<_>>())));
        r.with_params(scope, |r| {
            let fields = BRAIN.fields(r, node)?;
            let mut notes = FactNotes::default();
            let facts = fields.get(BRAIN.facts).map(|node| self.facts(r, node, &mut notes));
            let queries = fields.get(BRAIN.queries).map(|node| self.queries(r, node));
            let targeting = fields.read(r, BRAIN.targeting, |r, node| self.targeting(r, node));
            let root = self.body(r, &fields)?;
            let (facts, queries) = (facts.unwrap_or_default(), queries.unwrap_or_default());
            let FactNotes { renamed: renamed_facts, words: fact_words } = notes;
            Some(BrainBuilder { root, facts, renamed_facts, fact_words, queries, targeting })
        })
    }

    /// The task of a brain or a state: that under `do`, or else the machine under `states`.
    fn body(&mut self, r: &mut Reader<'_>, fields: &Fields) -> Option<Task> {
        let (key, node) = fields.one_of(r, &[BRAIN.r#do, MACHINE.states])?;
        if key == BRAIN.r#do.name {
            machine::refuse_parts(r, fields);
            return Some(self.task(r, node));
        }
        let origin = self.origin(fields.key(MACHINE.states)?);
        Some(Task { origin, ..self.machine(r, fields)?.into() })
    }

    fn facts(&mut self, r: &mut Reader<'_>, node: &Node, notes: &mut FactNotes) -> Vec<Fact> {
        let entries = r.named(node).into_iter();
        let facts = entries.map(|(name, entry)| {
            let value = fact(r, name, &entry.value, true, notes).unwrap_or(Value::Number(0.0));
            self.points.extend(matches!(value, Value::None | Value::Point(_)).then_some(name));
            Fact { name, value, origin: self.origin(&entry.key) }
        });
        facts.collect()
    }

    fn queries(&self, r: &mut Reader<'_>, node: &Node) -> Vec<(Name, Option<query::Query>)> {
        let entries = r.named(node).into_iter();
        let (parts, names) = (&self.catalog.parts, Some(self.points.as_slice()));
        entries.map(|(name, entry)| (name, query::read(r, &entry.value, parts, names))).collect()
    }

    /// A brain that is used takes the outer one's value for each parameter that both have.
    fn used(&mut self, r: &mut Reader<'_>, path: &Node) -> Option<BrainBuilder> {
        let (was_in_file, is_in_place) = (self.in_file, path.is_map());
        self.in_file |= !is_in_place;
        let outer = r.params().clone();
        let mut read = |r: &mut Reader<'_>, root: &Node| {
            let scope = if is_in_place { outer.clone() } else { Params::default() };
            r.with_params(scope, |r| self.brain(r, root, &outer))
        };
        let brain = if is_in_place { read(r, path) } else { r.within_file(path, read) };
        if brain.is_none() {
            self.declared = None;
        }
        self.in_file = was_in_file;
        brain
    }
}
