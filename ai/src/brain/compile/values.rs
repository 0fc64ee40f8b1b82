//! What `set`, `add` and `gives` change, and to what.

use super::{Compiler, Words, place_in};
use crate::Name;
use crate::brain::author::{Reference, Text};
use crate::brain::condition::{Expression, Term};
use crate::expression::{Parameters, Subexpression, Type, Vocabulary};
use crate::words::is_name;

/// What the name of a squad's fact starts with.
pub(in crate::brain) const SQUAD: &str = "squad.";

impl Compiler<'_> {
    /// One of the brain's facts, one of its squad's, or `eye`.
    pub(in crate::brain) fn variable(&mut self, wanted: Reference) -> Option<(Term, Type)> {
        let is_own = self.definition.facts.iter().any(|(name, _)| *name == wanted.name);
        let Some(name) = wanted.name.as_str().strip_prefix(SQUAD) else {
            if !is_own && wanted.name == "eye" {
                self.note(wanted.name);
                return Some((Term::Eye, Type::Number));
            }
            return self.fact(wanted).map(|(index, kind)| (Term::Fact(index), kind));
        };
        let name = Name::new(name.strip_prefix("facts.").unwrap_or(name));
        self.note(wanted.name);
        let Some(kind) = self.catalog.squad_fact(name) else {
            let known: Vec<_> = self.catalog.squad_facts().map(|(name, _)| name).collect();
            self.error(wanted.origin, format!("no squad has a fact called `{name}`"))
                .suggest(name, &known);
            return None;
        };
        place_in(&mut self.definition.squad_facts, name);
        Some((Term::Squad(name), kind))
    }

    /// A variable and its new value.
    pub(in crate::brain) fn assignment(
        &mut self,
        fact: Reference,
        text: &Text,
    ) -> Option<(Term, Expression)> {
        let (variable, kind) = self.variable(fact)?;
        let word = self.word(fact, Subexpression::term(variable, kind, Vec::new()), text)?;
        let value = self.expression(word.as_ref().unwrap_or(text), Type::Any)?;
        let given = value.root().kind;
        let fits = match kind {
            Type::Actor | Type::Point => given == Type::None || given.fits(Type::Point),
            _ => given.fits(kind),
        };
        if !fits {
            let message = format!("the fact `{}` is {kind}, so it can't hold {given}", fact.name);
            self.error(text.origin, message);
        }
        Some((variable, value))
    }

    /// The text in quotes, if it is one of the variable's words. It is `None` after a fault.
    fn word(
        &mut self,
        fact: Reference,
        variable: Subexpression<Term>,
        text: &Text,
    ) -> Option<Option<Text>> {
        let parameter = text.source.strip_prefix('$').and_then(|name| text.text(name));
        let word = parameter.as_ref().unwrap_or(&text.source).trim_matches(['\'', '"']);
        let is_fact = self.definition.facts.iter().any(|(name, _)| *name == word);
        let mut words = Words::new(&mut self.definition, self.catalog, text);
        let is_word = match words.names(&variable).filter(|_| variable.kind == Type::Name) {
            Some(known) if known.iter().any(|known| *known == word) => true,
            Some(known) if is_name(word) && !is_fact => {
                let wanted = Reference { name: word.into(), origin: text.origin };
                self.find(wanted, &format!("word of `{}`", fact.name), &known).map(|_| true)?
            }
            _ => words.beside(&variable, word).is_some(),
        };
        Some(is_word.then(|| Text { source: format!("'{word}'"), ..text.clone() }))
    }
}
