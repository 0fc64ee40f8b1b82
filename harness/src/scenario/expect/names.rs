//! The names that a scenario's expressions are checked against.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use stakeout_ai::brain::{self, Brain, Part, PartKind, Reason, Squad};
use stakeout_ai::expression::Type;
use stakeout_ai::perception::Sensor;
use stakeout_ai::query::Query;
use stakeout_ai::yaml::{Place, closest};
use stakeout_ai::{ActorType, Name, Rate, Tick, Vec3};

use super::term::{Group, Slot};
use super::words::NAMES_SUGGESTED;
use crate::scenario::{self, Origin, Scenario, Thing, words_of_kind};

/// The actors that a file's expressions may name, and its `actors` not list.
const MOST_STRANGERS: usize = 1000;

/// A kind of name that belongs to an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    /// At any depth.
    State,
    TopState,
    Task,
    Option,
    Reason,
    Sense,
    Fact,
    Token,
}

impl Label {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::State | Self::TopState => "state",
            Self::Task => "task",
            Self::Option => "option",
            Self::Reason => "reason",
            Self::Sense => "sense",
            Self::Fact => "fact",
            Self::Token => "token",
        }
    }

    /// Those that may be asked of any actor.
    pub(super) fn built_in(self) -> Vec<&'static str> {
        match self {
            Self::Task => brain::task_kinds(),
            Self::Reason => Reason::BUILT_IN.iter().map(|reason| reason.name()).collect(),
            Self::Sense => vec![Sensor::SIGHT, Sensor::HEARING, Sensor::SHARED],
            _ => Vec::new(),
        }
    }

    fn covers(self, part: &Part) -> bool {
        matches!(
            (self, &part.kind),
            (Self::State, PartKind::State { .. })
                | (Self::TopState, PartKind::State { top: true, .. })
                | (Self::Task, PartKind::Task { .. })
                | (Self::Option, PartKind::Task { scored: true, .. })
        )
    }
}

/// What expressions need to know of a scenario. It borrows nothing, so that they can be added to
/// that scenario as they are read.
pub(crate) struct Names {
    pub(super) scenario: scenario::Names,
    pub(super) places: Vec<Vec3>,
    pub(super) rate: Rate,
    pub(super) duration: Tick,
    pub(super) cases: usize,
    actors: Vec<(Name, Vec<Arc<ActorType>>)>,
    pub(super) squads: Vec<Squad>,
    stand_ins: Vec<Name>,
    /// The tasks that links and doors call.
    route_calls: Vec<Name>,
    queries: Vec<(Name, Query)>,
    /// The groups that a `set` names, if any `set` changes groups.
    joined: Option<BTreeSet<Name>>,
    /// Some part of the file could not be read, so a missing query proves nothing.
    pub(super) is_damaged: bool,
    /// The senses that any actor has.
    senses: OnceCell<BTreeSet<Name>>,
    /// Each group that has been asked for, so that expressions share its list of actors.
    groups: RefCell<BTreeMap<Name, Group>>,
    slots: Cell<usize>,
    needs_routes: Cell<bool>,
    pub(super) origin: Origin,
    /// The names that only a game can give to actors, which follow those of `actors`.
    strangers: RefCell<Vec<Name>>,
}

impl Names {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        let mut joined: Option<BTreeSet<Name>> = None;
        for groups in scenario.actions().flat_map(|action| &action.summary.groups) {
            joined.get_or_insert_default().extend(groups);
        }
        if scenario.actions().any(|action| action.summary.squad.is_some()) {
            joined.get_or_insert_default().extend(scenario.squads.iter().map(Squad::name));
        }
        Self {
            squads: scenario.squads.clone(),
            scenario: scenario.names.clone(),
            places: scenario.places.iter().map(|(_, point)| *point).collect(),
            rate: scenario.rate,
            // How long a log lasts is no fault of its rules.
            duration: if scenario.origin.is_log() { Tick::MAX } else { scenario.duration },
            origin: scenario.origin.clone(),
            strangers: RefCell::default(),
            cases: scenario.cases,
            actors: scenario
                .actors
                .iter()
                .map(|actor| (actor.name, actor.kinds().cloned().collect()))
                .collect(),
            stand_ins: scenario.tasks.iter().map(|task| task.name).collect(),
            route_calls: scenario.world.gates().filter_map(|gate| gate.call).collect(),
            queries: scenario.queries.clone(),
            joined,
            is_damaged: false,
            senses: OnceCell::new(),
            groups: RefCell::default(),
            slots: Cell::new(0),
            needs_routes: Cell::new(false),
        }
    }

    /// Takes any query on trust, since one that could not be read is not in the scenario.
    pub(crate) fn after_errors(self, is_damaged: bool) -> Self {
        Self { is_damaged, ..self }
    }

    /// Gives the scenario what the expressions read so far need: a navigator, and actors that only
    /// they name.
    pub(crate) fn add_to(self, scenario: &mut Scenario, place: &Place) {
        scenario.needs_routes |= self.needs_routes.get();
        scenario.add_strangers(&self.strangers.take(), place);
    }

    /// The actor that an unknown word stands for, if a game may bring one in by that name. One that
    /// is close to a name in the file is taken for a slip.
    pub(super) fn stranger(&self, word: &str) -> Option<usize> {
        let is_slip = || {
            let known = self.things(|_| true).take(NAMES_SUGGESTED);
            !word.contains(|it: char| it.is_ascii_digit()) && closest(word, known).is_some()
        };
        let mut strangers = self.strangers.borrow_mut();
        if self.origin.is_runtime() || self.origin.is_game() && is_slip() {
            return None;
        }
        let mut all = self.actors.iter().map(|(name, _)| name).chain(&*strangers);
        all.position(|name| *name == word).or_else(|| {
            (strangers.len() < MOST_STRANGERS).then(|| {
                strangers.push(word.into());
                self.actors.len() + strangers.len() - 1
            })
        })
    }

    pub(super) fn need_routes(&self) {
        self.needs_routes.set(true);
    }

    pub(super) fn slot(&self) -> Slot {
        Slot(self.slots.replace(self.slots.get() + 1))
    }

    pub(super) fn actor(&self, actor: usize) -> Name {
        let stranger = || self.strangers.borrow()[actor - self.actors.len()];
        self.actors.get(actor).map_or_else(stranger, |(name, _)| *name)
    }

    pub(super) fn things(&self, wanted: fn(Thing) -> bool) -> impl Iterator<Item = &'static str> {
        self.scenario.things.iter().filter(move |(_, thing)| wanted(**thing)).map(|(name, _)| *name)
    }

    pub(crate) fn groups(&self) -> impl Iterator<Item = &'static str> {
        self.scenario.groups.keys().chain(self.scenario.squads.keys()).copied()
    }

    /// One log may lack a group that another has.
    pub(super) fn members(&self, group: &str) -> Option<&[usize]> {
        self.scenario.group(group).or(self.origin.is_log().then_some(&[]))
    }

    pub(super) fn group(&self, name: Name) -> Option<Group> {
        let members = self.members(name.as_str())?;
        let group = || {
            let actors = match &self.joined {
                Some(joined) if joined.contains(&name) => (0..self.actors.len()).collect(),
                _ => members.into(),
            };
            Group { name, actors, changes: self.joined.is_some() }
        };
        Some(self.groups.borrow_mut().entry(name).or_insert_with(group).clone())
    }

    /// The types of these actors, or of all. A crowd gives its type once.
    fn kinds(&self, who: Option<&[usize]>) -> Vec<&ActorType> {
        let mut actors: Vec<_> = match who {
            Some(who) if !who.is_empty() => {
                who.iter().filter_map(|&it| Some(&self.actors.get(it)?.1)).collect()
            }
            _ => self.actors.iter().map(|(_, kinds)| kinds).collect(),
        };
        actors.dedup_by(|a, b| a.iter().map(Arc::as_ptr).eq(b.iter().map(Arc::as_ptr)));
        actors.into_iter().flatten().map(|kind| &**kind).collect()
    }

    fn brains(&self, who: Option<&[usize]>) -> Vec<&Brain> {
        let mut brains: Vec<_> =
            self.kinds(who).iter().filter_map(|it| it.brain.as_ref()).collect();
        brains.dedup();
        brains
    }

    fn facts(&self, who: Option<&[usize]>) -> impl Iterator<Item = (Name, Type)> {
        let brains = self.brains(who).into_iter().flat_map(Brain::facts);
        let facts = brains.chain(self.kinds(who).into_iter().flat_map(|kind| &kind.facts));
        facts.map(|(name, value)| (*name, if value.is_none() { Type::Any } else { value.kind() }))
    }

    /// The type of a fact that any of these actors has.
    pub(super) fn fact_type(&self, who: Option<&[usize]>, fact: Name) -> Option<Type> {
        let kinds = self.facts(who).filter(|(name, _)| *name == fact).map(|(_, kind)| kind);
        let kind = kinds.reduce(|one, other| if one == other { one } else { Type::Any });
        kind.or((self.has_faulty(who) || !self.origin.is_runtime()).then_some(Type::Any))
    }

    /// The words that a fact of these actors can hold.
    pub(super) fn words(&self, who: Option<&[usize]>, fact: Name) -> Option<Vec<Name>> {
        let words =
            self.kinds(who).into_iter().flat_map(words_of_kind).filter(|(name, _)| *name == fact);
        (self.origin.is_runtime() && !self.has_faulty(who))
            .then(|| words.map(|(_, word)| *word).collect())
    }

    fn has_faulty(&self, who: Option<&[usize]>) -> bool {
        let faulty = &self.scenario.faulty;
        !faulty.is_empty() && who.is_none_or(|who| who.iter().any(|actor| faulty.contains(actor)))
    }

    /// The names of one kind that these actors, or all, can have. `None` if they can have any, as
    /// when a task of the game's own reports states and gives reasons.
    pub(super) fn labels(&self, who: Option<&[usize]>, label: Label) -> Option<Vec<Name>> {
        let brains = self.brains(who);
        let mut calls = brains.iter().flat_map(|brain| brain.calls());
        let is_the_games = matches!(label, Label::State | Label::TopState | Label::Reason);
        if self.has_faulty(who)
            || !self.origin.is_runtime()
            || is_the_games && calls.any(|(task, _)| !self.stand_ins.contains(&task))
        {
            return None;
        }
        let mut names: Vec<_> = label.built_in().into_iter().map(Name::new).collect();
        match label {
            Label::Reason => {
                let plans = |brain: &Brain| {
                    brain.parts().iter().any(|it| it.names().last() == Some("plan".into()))
                };
                let holds = |brain: &Brain| !brain.tokens().is_empty();
                names.retain(|name| match name.as_str() {
                    "no_plan" => brains.iter().any(|it| plans(it)),
                    "no_token" => brains.iter().any(|it| holds(it)),
                    _ => true,
                });
                names.extend(&self.scenario.reasons);
            }
            Label::Fact => names.extend(self.facts(who).map(|(name, _)| name)),
            Label::Token => names.extend(brains.iter().flat_map(|brain| brain.tokens())),
            // A teammate may share what any sense found.
            Label::Sense => names.extend(
                self.senses.get_or_init(|| self.kinds(None).into_iter().flat_map(senses).collect()),
            ),
            _ => {
                let parts = brains.iter().flat_map(|brain| brain.parts());
                names.extend(parts.filter(|part| label.covers(part)).flat_map(Part::names));
            }
        }
        if label == Label::Task {
            names.extend(self.stand_ins.iter().chain(&self.route_calls));
        }
        names.sort_unstable();
        names.dedup();
        Some(names)
    }

    /// The scenario's queries, and then those of these actors' brains.
    pub(super) fn queries(&self, who: Option<&[usize]>) -> impl Iterator<Item = (Name, &Query)> {
        let own = self.queries.iter().map(|(name, query)| (*name, query));
        own.chain(self.brains(who).into_iter().flat_map(Brain::queries))
    }
}

fn senses(kind: &ActorType) -> impl Iterator<Item = Name> {
    kind.profile.sensors.iter().map(|sensor| sensor.name)
}
