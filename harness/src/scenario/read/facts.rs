//! The facts that `set` and `add` change.

use stakeout_ai::brain::{Squad, words_of};
use stakeout_ai::expression::Type;
use stakeout_ai::yaml::{MapEntry, Node, Reader};
use stakeout_ai::{ActorType, Name, Value};

use super::scope::Scope;
use crate::scenario::{FactValue, Spot, Who};

/// Each fact that an actor has, with its first value. Its brain's come first.
pub(super) fn facts_of(kind: &ActorType) -> impl Iterator<Item = &(Name, Value)> {
    kind.brain.iter().flat_map(|brain| brain.facts()).chain(&kind.facts)
}

/// Each fact of an actor's that holds a word, with each of its words.
pub(crate) fn words_of_kind(kind: &ActorType) -> impl Iterator<Item = &(Name, Name)> {
    kind.brain.iter().flat_map(|brain| brain.fact_words()).chain(&kind.fact_words)
}

/// One that is declared as `none` holds an actor.
fn type_of_first(value: Value) -> Type {
    if value.is_none() { Type::Actor } else { value.kind() }
}

impl Scope<'_> {
    /// A map from the facts of a squad to their new values, or to what is `added` to them.
    pub(crate) fn squad_facts(
        &self,
        r: &mut Reader<'_>,
        node: &Node,
        squad: &Squad,
        added: bool,
    ) -> Option<Vec<(Name, FactValue)>> {
        let (errors, known) = (r.errors(), squad.first_facts());
        let facts = r.named(node).into_iter().filter_map(|(name, entry)| {
            let Some((_, first)) = known.iter().find(|(known, _)| *known == name) else {
                let what = format!("fact of `{}`", squad.name());
                return r.unknown(&entry.key, &what, known.iter().map(|(name, _)| name.as_str()));
            };
            let words: Vec<_> = words_of(name, squad.fact_words()).collect();
            Some((name, self.change(r, &entry, Some(type_of_first(*first)), &words, added)?))
        });
        let facts = facts.collect();
        (r.errors() == errors).then_some(facts)
    }

    fn change(
        &self,
        r: &mut Reader<'_>,
        fact: &MapEntry,
        kind: Option<Type>,
        words: &[Name],
        added: bool,
    ) -> Option<FactValue> {
        let (name, node) = (fact.name(), &fact.value);
        match (kind, words.iter().find(|word| node.text() == Some(word.as_str()))) {
            (Some(Type::Number) | None, _) if added => self.fact_value(r, node, Some(Type::Number)),
            (Some(other), _) if added => {
                r.fail(&fact.key, format!("`{name}` is {other}; only a number can be added to"))
            }
            (_, Some(word)) => Some(FactValue::Fixed((*word).into())),
            (Some(Type::Name), None) => match self.argument(r, node) {
                Some(name) => name.map(|name| FactValue::Actor(Who::Argument(name))),
                None => r.unknown(
                    node,
                    &format!("word of `{name}`"),
                    words.iter().map(|it| it.as_str()),
                ),
            },
            _ => self.fact_value(r, node, kind),
        }
    }

    /// A map from the facts of `actor` to their new values, or to what is `added` to them.
    pub(crate) fn facts(
        &self,
        r: &mut Reader<'_>,
        node: &Node,
        actor: Who,
        added: bool,
    ) -> Option<Vec<(Name, FactValue)>> {
        let errors = r.errors();
        let mut facts = Vec::new();
        for (name, entry) in r.named(node) {
            let owned = |kind: &ActorType| facts_of(kind).map(|(name, _)| *name).collect();
            if self.owned_name(r, &entry.key, actor, "fact", owned).is_none() {
                continue;
            }
            let words = self.kinds(actor).flat_map(words_of_kind).filter(|(fact, _)| *fact == name);
            let words: Vec<_> = words.map(|(_, word)| *word).collect();
            let value = self.change(r, &entry, self.type_of(actor, name), &words, added);
            facts.extend(value.map(|value| (name, value)));
        }
        (r.errors() == errors).then_some(facts)
    }

    /// The fact's type, if all who have it agree.
    fn type_of(&self, actor: Who, fact: Name) -> Option<Type> {
        let first = |kind| facts_of(kind).find(|(name, _)| *name == fact);
        let mut types = self.kinds(actor).filter_map(first).map(|(_, value)| type_of_first(*value));
        types.next().filter(|&one| types.all(|other| other == one))
    }

    fn fact_value(&self, r: &mut Reader<'_>, node: &Node, kind: Option<Type>) -> Option<FactValue> {
        let thing = node.text().and_then(|word| self.scenario.names.get(word));
        if let Some(name) = self.argument(r, node).filter(|_| kind != Some(Type::Point)) {
            return name.map(|name| FactValue::Actor(Who::Argument(name)));
        }
        let value = match kind {
            Some(Type::Flag) => r.flag(node)?.into(),
            Some(Type::Number) => r.number(node)?.into(),
            _ if (node.is_null() || node.is("none")) && thing.is_none() => Value::None,
            None if thing.is_none() && node.to_flag().is_some() => r.flag(node)?.into(),
            None if thing.is_none() && node.to_number().is_some() => r.number(node)?.into(),
            _ => match self.spot(r, node)? {
                Spot::Point(point) => point.into(),
                Spot::Actor(who) if kind == Some(Type::Point) => {
                    return Some(FactValue::PositionOf(who));
                }
                Spot::Actor(who) => return Some(FactValue::Actor(who)),
            },
        };
        Some(FactValue::Fixed(value))
    }
}
