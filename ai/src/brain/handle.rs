//! A checked brain, as a game holds it.

use std::fmt;
use std::sync::Arc;

use super::definition::{Definition, Node};
use super::tasks::{AnyLeaf, Invocation, MakeNoise};
use super::{BrainBuilder, Part, PartId, Squad, Task};
use crate::{Name, Value};

/// A checked brain. It never changes, and a clone shares it, so any number of agents can run one.
///
/// ```
/// use stakeout_ai::Time;
/// use stakeout_ai::brain::{Brain, Task};
///
/// let reload = Task::sequence([Task::wait(Time::secs(2)), Task::set("ammo", "6")]);
/// let brain = Brain::builder(reload.when("ammo == 0")).fact("ammo", 6).build()?;
/// assert_eq!(brain.facts().len(), 1);
/// # Ok::<(), stakeout_ai::brain::BrainError>(())
/// ```
#[derive(Clone)]
pub struct Brain(pub(super) Arc<Definition>);

impl Brain {
    pub(super) fn new(definition: Definition) -> Self {
        Self(Arc::new(definition))
    }

    /// Starts a brain that runs this task, and runs it again whenever it ends.
    pub fn builder(task: impl Into<Task>) -> BrainBuilder {
        BrainBuilder::new(task.into())
    }

    /// Its facts and their first values.
    #[inline]
    pub fn facts(&self) -> &[(Name, Value)] {
        &self.0.facts
    }

    /// Its tasks, states and transitions, each after the one that it stands in.
    pub fn parts(&self) -> &[Part] {
        &self.0.parts
    }

    /// The id of each of its [`parts`](Self::parts), in order.
    pub fn part_ids(&self) -> impl Iterator<Item = PartId> + use<> {
        (0..self.0.parts.len() as u32).map(PartId)
    }

    /// The part that an event of this brain names.
    pub fn part(&self, id: PartId) -> Option<&Part> {
        self.0.parts.get(id.index())
    }

    /// The senses that its conditions name.
    #[doc(hidden)]
    pub fn senses(&self) -> &[Name] {
        &self.0.senses
    }

    /// The facts of other actors that it reads.
    #[doc(hidden)]
    pub fn sensed_facts(&self) -> &[Name] {
        &self.0.sensed_facts
    }

    /// Each of those, with each word that it is compared with.
    #[doc(hidden)]
    pub fn sensed_words(&self) -> &[(Name, Name)] {
        &self.0.sensed_words
    }

    /// Each of its own facts that holds a word, with each of its words.
    #[doc(hidden)]
    pub fn fact_words(&self) -> &[(Name, Name)] {
        &self.0.fact_words
    }

    /// The tokens that its tasks hold.
    #[doc(hidden)]
    pub fn tokens(&self) -> &[Name] {
        &self.0.tokens
    }

    /// Whether it uses a squad's facts or tokens, or makes claims.
    #[doc(hidden)]
    pub fn needs_squad(&self) -> bool {
        self.0.claims || !self.0.tokens.is_empty() || !self.0.squad_facts.is_empty()
    }

    /// A fact or a token that it uses and the squad lacks, with which of the two that is.
    #[doc(hidden)]
    pub fn missed_in(&self, squad: &Squad) -> Option<(&'static str, Name)> {
        let fact =
            self.0.squad_facts.iter().find(|name| squad.facts.iter().all(|it| it.0 != **name));
        let token = self.0.tokens.iter().find(|name| squad.tokens.iter().all(|it| it.0 != **name));
        fact.map(|name| ("fact", *name)).or(token.map(|name| ("token", *name)))
    }

    pub(crate) fn suspects(&self) -> bool {
        self.0.suspects
    }

    /// The queries that it runs or declares.
    #[doc(hidden)]
    pub fn queries(&self) -> impl Iterator<Item = (Name, &crate::query::Query)> {
        self.0.queries.iter().map(|search| (search.name, &search.query))
    }

    /// Each call of a game task, with the names of its arguments.
    #[doc(hidden)]
    pub fn calls(&self) -> impl Iterator<Item = (Name, Vec<Name>)> {
        self.leaves::<Invocation>()
            .map(|call| (call.task, call.arguments.iter().map(|it| it.0).collect()))
    }

    /// The category of each noise that it makes.
    #[doc(hidden)]
    pub fn noise_categories(&self) -> impl Iterator<Item = Name> {
        self.leaves::<MakeNoise>().map(|noise| noise.category)
    }

    fn leaves<T: AnyLeaf>(&self) -> impl Iterator<Item = &T> {
        self.0.nodes.iter().filter_map(Node::leaf_of)
    }

    /// Whether it has its own `targeting`.
    pub(crate) fn chooses_target(&self) -> bool {
        self.0.targeting.is_some()
    }

    /// Each call of a game task, with the capabilities that it needs.
    pub(crate) fn needs(&self) -> impl Iterator<Item = (Name, &[Name])> {
        self.leaves::<Invocation>().map(|call| (call.task, call.needs.as_slice()))
    }

    /// Whether any of its own tasks or queries needs a navigator.
    pub fn needs_routes(&self) -> bool {
        self.0.nodes.iter().filter_map(Node::leaf).any(AnyLeaf::needs_routes)
            || !self.0.reaches.is_empty()
            || self.0.queries.iter().any(|search| search.query.needs_routes())
    }

    /// The same for clones only, while one of them lives. Two brains that were written alike may
    /// still hold different code of the game's, so a fingerprint will not do. It never sways a result.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }
}

/// Two are equal if they were written alike, whatever code the game registered for their names.
impl PartialEq for Brain {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
    }
}

impl fmt::Debug for Brain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Brain({:016x})", self.fingerprint())
    }
}
