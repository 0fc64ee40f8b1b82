//! `set` and `add`.

use super::*;

#[cfg(feature = "yaml")]
pub(super) const SET: Word =
    word(key!(set = named(EXPRESSION), "Sets facts."), |reading, r, node| {
        Some(change(false, reading.named_texts(r, node)?))
    });

#[cfg(feature = "yaml")]
pub(super) const ADD: Word =
    word(key!(add = named(EXPRESSION), "Adds to facts."), |reading, r, node| {
        Some(change(true, reading.named_texts(r, node)?))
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
        let value = if adds { addition } else { assignment };
        let changes = changes.iter().filter_map(|(fact, text)| {
            let (index, kind) = compiler.fact(*fact)?;
            Some((index, value(compiler, *fact, kind, text)?))
        });
        Some(ChangeFacts { adds, changes: changes.collect() })
    })
}

fn assignment(
    compiler: &mut Compiler<'_>,
    fact: Reference,
    kind: Type,
    text: &Text,
) -> Option<Expression> {
    let value = compiler.expression(text, Type::Any)?;
    let given = value.root().kind;
    let fits = match kind {
        Type::Actor | Type::Point => given == Type::None || given.fits(Type::Point),
        _ => given.fits(kind),
    };
    if !fits {
        let message = format!("the fact `{}` is {kind}, so it can't hold {given}", fact.name);
        compiler.error(text.origin, message);
    }
    Some(value)
}

fn addition(
    compiler: &mut Compiler<'_>,
    fact: Reference,
    kind: Type,
    text: &Text,
) -> Option<Expression> {
    if kind != Type::Number {
        compiler.error(fact.origin, format!("`add` needs a number, but `{}` is {kind}", fact.name));
    }
    compiler.expression(text, Type::Number)
}

#[derive(Debug)]
struct ChangeFacts {
    adds: bool,
    changes: Vec<(usize, Expression)>,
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
                let old = it.scope.fact(*fact).to_number(rate);
                value = old.zip(value.to_number(rate)).map(|(old, more)| old + more).into();
            }
            if it.scope.set_fact(*fact, value).is_err() {
                return it.fail(Reason::NoValue);
            }
        }
        Status::Done
    }
}
