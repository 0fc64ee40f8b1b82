//! Which things of a level are walls, by what a scenario's `solid` says.

use std::collections::{BTreeMap, BTreeSet};

use stakeout_ai::yaml::{listed, quoted};

use super::{Choice, Fault, Result};

/// How many of a layer's classes or properties are kept to offer in place of a misspelt one.
const MOST_OFFERED: usize = 100;

/// Some part of a layer that is walls. An item of `solid` makes one for each name that it lists.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::scenario) struct Solid {
    pub(in crate::scenario) layer: String,
    pub(in crate::scenario) part: LayerFilter,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::scenario) enum LayerFilter {
    /// All of it, unless that is ambiguous.
    Unsaid,
    All,
    /// An IntGrid value's name or number, or the name of a group of values.
    Value(String),
    Property(String),
    Class(String),
}

/// Each property of a thing, and whether it [holds].
pub(super) type Properties = BTreeMap<String, bool>;

/// Whether a property with this value counts. Untyped files mark a tile with an empty one.
pub(super) fn holds(value: &str) -> bool {
    let value = value.trim().trim_matches('"');
    let is_false = ["false", "null", "[]"].iter().any(|word| value.eq_ignore_ascii_case(word));
    !is_false && value.parse() != Ok(0.0)
}

/// What a tile, an object or an entity can be chosen by.
#[derive(Default)]
pub(super) struct Traits<'a> {
    pub(super) classes: Vec<&'a str>,
    /// Its own, and then those that it inherits.
    pub(super) properties: Vec<&'a Properties>,
}

impl Traits<'_> {
    fn property(&self, name: &str) -> Option<bool> {
        self.properties.iter().find_map(|properties| properties.get(name).copied())
    }

    /// Whether it is in that part of its layer, or nothing if it has no such class or property.
    fn is_in(&self, part: &LayerFilter) -> Option<bool> {
        match part {
            LayerFilter::Unsaid | LayerFilter::All => Some(true),
            LayerFilter::Value(_) => None,
            LayerFilter::Property(name) => self.property(name),
            LayerFilter::Class(name) => self.classes.contains(&name.as_str()).then_some(true),
        }
    }

    /// The names that it has of the kind that `part` asks for.
    fn offers(&self, part: &LayerFilter) -> Box<dyn Iterator<Item = &str> + '_> {
        match part {
            LayerFilter::Class(_) => {
                Box::new(self.classes.iter().copied().filter(|it| !it.is_empty()))
            }
            _ => Box::new(self.properties.iter().flat_map(|it| it.keys()).map(String::as_str)),
        }
    }
}

/// The indexes of the [`Solid`]s that speak of one layer.
pub(super) type Rules = Vec<usize>;

/// Tells walls from the rest, and notes each [`Solid`] that has met nothing, as it may be a slip.
pub(super) struct Selection<'a> {
    solids: &'a [Solid],
    /// For each that has met nothing yet, the names that its layer has.
    unmet: Vec<Option<BTreeSet<String>>>,
}

impl<'a> Selection<'a> {
    /// Checks that the scenario says which of `layers` are solid, and names no other.
    pub(super) fn new(choice: &'a Choice, layers: &[&str]) -> Result<Self> {
        if choice.solid.is_none() && !layers.is_empty() {
            let layers = listed(layers.iter().copied(), "and");
            return Err(Fault::new("`solid` must say which layers are walls").help(format!(
                "write `{{path: …, solid: LAYER}}`, or `solid: []` for no walls; its layers are {layers}"
            )));
        }
        let solids = choice.solid.as_deref().unwrap_or_default();
        match solids.iter().find(|solid| !layers.contains(&solid.layer.as_str())) {
            Some(solid) => Err(Fault::missing("solid", ["layer", "layers"], &solid.layer, layers)),
            None => Ok(Self { solids, unmet: vec![Some(BTreeSet::new()); solids.len()] }),
        }
    }

    pub(super) fn parts(&self, rules: &Rules) -> impl Iterator<Item = &'a LayerFilter> {
        rules.iter().map(|&rule| &self.solids[rule].part)
    }

    /// Refuses a choice of values for a layer that has none.
    pub(super) fn refuse_values(&self, rules: &Rules) -> Result<()> {
        match self.parts(rules).any(|part| matches!(part, LayerFilter::Value(_))) {
            true => Err(Fault::new("`values` is for LDtk's IntGrid layers, and this is not one")
                .about("solid")
                .help("choose its walls by `property` or `class`")),
            false => Ok(()),
        }
    }

    pub(super) fn is_wall(&mut self, rules: &Rules, thing: &Traits<'_>) -> bool {
        let mut is_chosen = false;
        for &rule in rules {
            let part = &self.solids[rule].part;
            match (thing.is_in(part), &mut self.unmet[rule]) {
                (Some(is_in), unmet) => (is_chosen, *unmet) = (is_chosen || is_in, None),
                (None, Some(names)) if names.len() < MOST_OFFERED => {
                    names.extend(thing.offers(part).take(MOST_OFFERED).map(str::to_owned));
                }
                (None, _) => {}
            }
        }
        // LDtk capitalises names unless it is told not to.
        is_chosen && thing.property("collides").or(thing.property("Collides")) != Some(false)
    }

    /// Whether some class or property was asked for that nothing on its layer has.
    pub(super) fn has_unmet(&self) -> bool {
        self.each_unmet().next().is_some()
    }

    /// Each such name is an error, unless the project defines it: levels often share one `solid`,
    /// and one of them may lack a gate. Then it is a warning.
    pub(super) fn finish(&self, defined: &Traits<'_>) -> Result<Vec<Fault>> {
        let judge = |(solid, what, name, own): Unmet<'_>| {
            let fault = if defined.is_in(&solid.part).is_some() {
                let message = format!("nothing has the {} {}", what[0], quoted(name));
                Ok(Fault::new(message + ", so it makes no wall").about("solid"))
            } else {
                let known: BTreeSet<_> =
                    own.iter().map(String::as_str).chain(defined.offers(&solid.part)).collect();
                Err(Fault::missing("solid", what, name, &Vec::from_iter(known)))
            };
            let within = |fault: Fault| fault.in_layer(&solid.layer);
            fault.map(within).map_err(within)
        };
        self.each_unmet().map(judge).collect()
    }

    fn each_unmet(&self) -> impl Iterator<Item = Unmet<'_>> {
        self.solids.iter().zip(&self.unmet).filter_map(|(solid, own)| {
            let (what, name) = match &solid.part {
                LayerFilter::Property(name) => (["property", "properties"], name),
                LayerFilter::Class(name) => (["class", "classes"], name),
                _ => return None,
            };
            Some((solid, what, name.as_str(), own.as_ref()?))
        })
    }
}

/// A choice, the word for its kind, the name that it asks for, and those that its layer has.
type Unmet<'a> = (&'a Solid, [&'static str; 2], &'a str, &'a BTreeSet<String>);

impl Choice {
    /// Those for a layer that goes by any of these names.
    pub(super) fn rules(&self, names: &[&str]) -> Rules {
        let solids = self.solid.iter().flatten().enumerate();
        solids.filter(|(_, solid)| names.contains(&solid.layer.as_str())).map(|it| it.0).collect()
    }
}
