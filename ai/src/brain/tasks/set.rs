//! `set` and `add`.

use super::*;
use crate::brain::Term;
use crate::expression::Context;

#[cfg(feature = "yaml")]
pub(super) const SET: Word = word(
    key!(
        set = named(EXPRESSION),
        "Sets facts: its own, or its squad's as `squad.NAME`. It can set `eye` too."
    ),
    |reading, r, node| Some(change(false, reading.changes(r, node)?)),
);

#[cfg(feature = "yaml")]
pub(super) const ADD: Word =
    word(key!(add = named(EXPRESSION), "Adds to facts."), |reading, r, node| {
        Some(change(true, reading.changes(r, node)?))
    });

impl Task {
    /// Gives a fact the value of an expression.
    pub fn set(fact: &str, value: &str) -> Self {
        change(false, vec![(fact.into(), value.into())])
    }

    /// Adds the value of an expression to a fact that is a number.
    pub fn add(fact: &str, amount: &str) -> Self {
        change(true, vec![(fact.into(), amount.into())])
    }
}

fn change(adds: bool, changes: Vec<(Reference, Text)>) -> Task {
    leaf(if adds { "add" } else { "set" }, move |compiler, _| {
        let changes = changes.iter().filter_map(|(fact, text)| match adds {
            true => addition(compiler, *fact, text),
            false => compiler.assignment(*fact, text),
        });
        Some(ChangeFacts { adds, changes: changes.collect() })
    })
}

fn addition(
    compiler: &mut Compiler<'_>,
    fact: Reference,
    text: &Text,
) -> Option<(Term, Expression)> {
    let (variable, kind) = compiler.variable(fact)?;
    if !matches!(kind, Type::Number | Type::Any) {
        compiler.error(fact.origin, format!("`add` needs a number, but `{}` is {kind}", fact.name));
    }
    Some((variable, compiler.expression(text, Type::Number)?))
}

#[derive(Debug)]
struct ChangeFacts {
    adds: bool,
    changes: Vec<(Term, Expression)>,
}

impl Leaf for ChangeFacts {
    type State = ();
    const NEEDS_ROUTES: bool = false;

    /// Changes facts in order, and stops at one that can't hold its new value, as a number can't
    /// hold the distance to no target.
    fn step(&self, it: &mut Executor<'_>, _: NodeId, (): &mut (), _: bool) -> Status {
        let rate = it.scope.services.rate;
        for (fact, expression) in &self.changes {
            let mut value = expression.evaluate(&it.scope.knowledge());
            if self.adds {
                let old = it.scope.knowledge().read(fact, &[]).to_number(rate);
                value = old.zip(value.to_number(rate)).map(|(old, more)| old + more).into();
            }
            if it.scope.set_fact(*fact, value).is_err() {
                return it.fail(Reason::NoValue);
            }
        }
        Status::Done
    }
}
