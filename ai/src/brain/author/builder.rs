//! A whole brain: its top task, and what that task refers to.

use super::{Origin, Targeting, Task};
use crate::brain::compile::compile;
use crate::brain::{Brain, BrainError, Catalog};
use crate::query::Query;
use crate::{Name, Value};

/// A brain that has not been checked yet. [`Brain::builder`] starts one.
#[derive(Clone, Debug)]
#[must_use]
pub struct BrainBuilder {
    pub(in crate::brain) root: Task,
    pub(in crate::brain) facts: Vec<Fact>,
    pub(in crate::brain) renamed_facts: Vec<(Name, Name)>,
    pub(in crate::brain) fact_words: Vec<(Name, Name)>,
    /// A query that could not be read is here with no definition, so that its name is still known.
    pub(in crate::brain) queries: Vec<(Name, Option<Query>)>,
    pub(in crate::brain) targeting: Option<Targeting>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::brain) struct Fact {
    pub(in crate::brain) name: Name,
    pub(in crate::brain) value: Value,
    pub(in crate::brain) origin: Origin,
}

impl BrainBuilder {
    pub(in crate::brain) fn new(root: Task) -> Self {
        let (facts, renamed_facts, fact_words, queries) = Default::default();
        Self { root, facts, renamed_facts, fact_words, queries, targeting: None }
    }

    /// Declares a fact. Its first value gives its type: a flag, a number or a point. One that
    /// starts as [`Value::None`] may hold an actor or a point.
    pub fn fact(mut self, name: &str, first: impl Into<Value>) -> Self {
        self.facts.push(Fact { name: name.into(), value: first.into(), origin: None });
        self
    }

    /// Declares a fact that holds one of these words, starting with the first.
    pub fn fact_one_of<'w>(mut self, name: &str, words: impl IntoIterator<Item = &'w str>) -> Self {
        let before = self.fact_words.len();
        self.fact_words.extend(words.into_iter().map(|word| (name.into(), word.into())));
        let first = self.fact_words.get(before).map(|(_, word)| *word);
        self.fact(name, first)
    }

    /// Adds a name that a fact had before, by which an older snapshot knows it.
    pub fn fact_was(mut self, name: &str, old_name: &str) -> Self {
        self.renamed_facts.push((name.into(), old_name.into()));
        self
    }

    /// Names a query for [`Task::query`].
    pub fn query(mut self, name: &str, query: Query) -> Self {
        self.queries.push((name.into(), Some(query)));
        self
    }

    /// Replaces the default choice of target.
    pub fn targeting(self, targeting: Targeting) -> Self {
        Self { targeting: Some(targeting), ..self }
    }

    /// Checks a brain that calls none of the game's own tasks.
    pub fn build(&self) -> Result<Brain, BrainError> {
        self.build_with(&Catalog::default())
    }

    /// Checks the brain, against the tasks that the game has.
    pub fn build_with(&self, catalog: &Catalog) -> Result<Brain, BrainError> {
        let (definition, faults) = compile(self, catalog);
        let errors: Vec<_> = faults.into_iter().filter(|fault| !fault.is_warning).collect();
        if errors.is_empty() { Ok(Brain::new(definition)) } else { Err(BrainError(errors)) }
    }
}
