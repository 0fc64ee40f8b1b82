//! What a squad is like.

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::executor::Facts;
use crate::{Error, Name, Value};

/// Agents who share facts, take turns with tokens, and keep off each other's claims.
///
/// A runtime knows a squad by its name, from the first time that an actor joins it.
///
/// ```
/// use stakeout_ai::brain::{Brain, Catalog, Squad, Task};
/// use stakeout_ai::{ActorType, Time};
///
/// let alpha = Squad::new("alpha").fact_one_of("alarm", ["calm", "raised"]).tokens("attack", 2);
/// let fire = Task::wait(Time::secs(1)).when("squad.alarm == raised").holding("attack");
/// let brain = Brain::builder(fire).build_with(&Catalog::default().squad(alpha.clone()))?;
/// let soldier = ActorType::default().with_brain(brain).with(|it| it.squad = Some(alpha));
/// # Ok::<(), stakeout_ai::brain::BrainError>(())
/// ```
#[derive(Debug, PartialEq, Serialize, Deserialize, Educe)]
#[educe(Clone)]
#[must_use]
pub struct Squad {
    pub(crate) name: Name,
    pub(crate) facts: Vec<(Name, Value)>,
    /// Each fact that holds a word, with each of its words.
    pub(crate) words: Vec<(Name, Name)>,
    pub(crate) renamed_facts: Vec<(Name, Name)>,
    pub(crate) tokens: Vec<(Name, u32)>,
}

impl Squad {
    /// The most kinds of token that a squad may have.
    pub(crate) const MAX_TOKENS: usize = 64;

    /// One with no facts and no tokens.
    pub fn new(name: impl Into<Name>) -> Self {
        let (facts, words, renamed_facts, tokens) = Default::default();
        Self { name: name.into(), facts, words, renamed_facts, tokens }
    }

    /// Another squad like it, with facts and tokens of its own.
    pub fn called(self, name: impl Into<Name>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Declares a fact, as a [brain](super::BrainBuilder::fact) does.
    pub fn fact(mut self, name: &str, first: impl Into<Value>) -> Self {
        self.facts.push((name.into(), first.into()));
        self
    }

    /// Declares a fact that holds one of these words, starting with the first.
    pub fn fact_one_of<'w>(mut self, name: &str, words: impl IntoIterator<Item = &'w str>) -> Self {
        let before = self.words.len();
        self.words.extend(words.into_iter().map(|word| (name.into(), word.into())));
        let first = self.words.get(before).map(|(_, word)| *word);
        self.fact(name, first)
    }

    /// Gives it so many tokens of a kind.
    pub fn tokens(mut self, name: &str, count: u32) -> Self {
        self.tokens.retain(|(other, _)| *other != name);
        self.tokens.push((name.into(), count));
        self
    }

    /// Its name.
    pub fn name(&self) -> Name {
        self.name
    }

    /// Its facts and their first values.
    #[doc(hidden)]
    pub fn first_facts(&self) -> &[(Name, Value)] {
        &self.facts
    }

    /// Each fact that holds a word, with each of its words.
    #[doc(hidden)]
    pub fn fact_words(&self) -> &[(Name, Name)] {
        &self.words
    }

    /// How many it has of each kind of token.
    #[doc(hidden)]
    pub fn token_counts(&self) -> &[(Name, u32)] {
        &self.tokens
    }

    /// Its facts as they start, unless something in it is out of range.
    pub(crate) fn check(&self) -> Result<Facts, Error> {
        if self.tokens.len() > Self::MAX_TOKENS {
            return Err(Error::Full { what: "kinds of token", capacity: Self::MAX_TOKENS });
        }
        Facts::new(self.facts.iter(), self.words.iter())
    }
}

/// The words that a fact can hold, from a list of facts and their words.
pub fn words_of(fact: Name, all: &[(Name, Name)]) -> impl Iterator<Item = Name> {
    all.iter().filter(move |(name, _)| *name == fact).map(|(_, word)| *word)
}
