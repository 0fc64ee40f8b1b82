//! The facts that `set` and `add` change.

use stakeout_ai::expression::Type;
use stakeout_ai::yaml::{Node, Reader};
use stakeout_ai::{ActorType, Name, Value};

use super::scope::Scope;
use crate::scenario::{FactValue, Spot, Who};

/// Each fact that an actor has, with its first value. Its brain's come first.
pub(super) fn facts_of(kind: &ActorType) -> impl Iterator<Item = &(Name, Value)> {
    kind.brain.iter().flat_map(|brain| brain.facts()).chain(&kind.facts)
}

impl Scope<'_> {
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
            let value = match self.type_of(actor, name) {
                Some(Type::Number) | None if added => {
                    self.fact_value(r, &entry.value, Some(Type::Number))
                }
                Some(other) if added => r.fail(
                    &entry.key,
                    format!("`{name}` is {other}; only a number can be added to"),
                ),
                kind => self.fact_value(r, &entry.value, kind),
            };
            facts.extend(value.map(|value| (name, value)));
        }
        (r.errors() == errors).then_some(facts)
    }

    /// The fact's type, if all who have it agree. One that is declared as `none` holds an actor.
    fn type_of(&self, actor: Who, fact: Name) -> Option<Type> {
        let first = |kind| facts_of(kind).find(|(name, _)| *name == fact);
        let kind = |value: Value| if value.is_none() { Type::Actor } else { value.kind() };
        let mut types = self.kinds(actor).filter_map(first).map(|(_, value)| kind(*value));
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
