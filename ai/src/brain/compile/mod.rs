//! Checks a brain as it was written, and flattens it into a [`Definition`].
//!
//! A fault never stops the work: something harmless stands in for the part at fault, so that one
//! pass finds every fault.

mod fault;
mod machine;
mod plan;
mod tasks;
mod values;
mod vocabulary;
mod warnings;

pub use fault::BrainError;
pub(super) use fault::Fault;
#[cfg(feature = "yaml")]
pub(super) use tasks::{MAX_TASKS, TOO_MANY_TASKS};

use std::rc::Rc;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::author::{self, BrainBuilder, Origin, Reference, Task, TaskKind, Text};
use super::condition::{Condition, Expression};
use super::definition::{Definition, Lasting, Scoring, Search, Span, Targeting};
use super::{Catalog, Part, PartId, PartKind};
use crate::expression::{Parameters, Type, mentioned};
use crate::{Name, Time, Value};
use tasks::Slot;
#[cfg(feature = "yaml")]
pub(super) use values::SQUAD;
pub(super) use vocabulary::{Words, place_in};

pub(super) fn compile(brain: &BrainBuilder, catalog: &Catalog) -> (Definition, Vec<Fault>) {
    let definition =
        Definition { renamed_facts: brain.renamed_facts.clone(), ..Definition::default() };
    let (scopes, faults) = (vec![brain], Vec::new());
    let mut compiler = Compiler { catalog, scopes, definition, settings: 0, faults };
    compiler.gather_facts(brain);
    let root = compiler.task(&brain.root, Slot::ROOT);
    compiler.definition.targeting = targeting_of(brain).map(|it| compiler.targeting(it));
    compiler.keep_unrun_queries(brain);
    let Compiler { definition, faults, .. } = compiler;
    (Definition { root: root.node, running_words: root.end, ..definition }, faults)
}

/// A brain that is nothing but another one chooses its targets as that one does.
fn targeting_of(brain: &BrainBuilder) -> Option<&author::Targeting> {
    match (&brain.targeting, &brain.root.kind) {
        (None, TaskKind::Use(inner)) => targeting_of(inner),
        (targeting, _) => targeting.as_ref(),
    }
}

pub(super) struct Compiler<'a> {
    pub(super) catalog: &'a Catalog,
    /// The brain being compiled, after those that use it.
    pub(super) scopes: Vec<&'a BrainBuilder>,
    pub(super) definition: Definition,
    /// A hash of what has been noted of the part in hand, but not of those in it.
    settings: u64,
    faults: Vec<Fault>,
}

impl Compiler<'_> {
    pub(super) fn error(&mut self, origin: Origin, message: impl Into<String>) -> &mut Fault {
        let index = self.faults.len();
        self.faults.push(Fault::new(origin, message.into()));
        &mut self.faults[index]
    }

    fn warn(&mut self, origin: Origin, message: String, help: &str) {
        let fault = self.error(origin, message);
        (fault.is_warning, fault.help) = (true, Some(help.to_owned()));
    }

    /// The place of the name among those known. If it has none, that is reported.
    pub(super) fn find(&mut self, wanted: Reference, what: &str, known: &[Name]) -> Option<usize> {
        let found = known.iter().position(|name| *name == wanted.name);
        if found.is_none() {
            self.error(wanted.origin, format!("there is no {what} called `{}`", wanted.name))
                .suggest(wanted.name, known);
        }
        found
    }

    /// Folds something that was written into the fingerprint.
    pub(super) fn note(&mut self, written: impl Serialize) {
        let bytes = crate::base::fingerprinted(&written);
        self.definition.fingerprint = xxh3_64_with_seed(&bytes, self.definition.fingerprint);
        self.settings = xxh3_64_with_seed(&bytes, self.settings);
    }

    /// Ends a part, and goes back to the `outer` one's settings.
    fn describe(
        &mut self,
        part: PartId,
        outer: u64,
        keys: Vec<&'static str>,
        was: &[Name],
    ) -> &mut Part {
        let part = &mut self.definition.parts[part.index()];
        part.settings = std::mem::replace(&mut self.settings, outer);
        (part.modifiers, part.was) = (keys, was.to_vec());
        part
    }

    /// A brain shares its facts with those that it uses. The outermost gives the first value.
    fn gather_facts(&mut self, brain: &BrainBuilder) {
        self.gather_words(brain);
        for fact in &brain.facts {
            self.declare(fact);
        }
        // With each task, the facts of the brains that it stands in. Those overrule on purpose.
        let names = |brain: &BrainBuilder| brain.facts.iter().map(|it| it.name).collect::<Vec<_>>();
        let mut open: Vec<(&Task, Rc<[Name]>)> = vec![(&brain.root, names(brain).into())];
        while let Some((task, mut outer)) = open.pop() {
            if let TaskKind::Use(inner) = &task.kind {
                self.gather_words(inner);
                for fact in &inner.facts {
                    if self.declare(fact) && !outer.contains(&fact.name) {
                        let message = format!(
                            "another brain that is used gives `{}` another first value, and that one counts",
                            fact.name
                        );
                        self.warn(
                            fact.origin,
                            message,
                            "declare the fact in the brain that uses both",
                        );
                    }
                }
                outer = [&outer[..], &names(inner)].concat().into();
            }
            open.extend(task.kind.children().into_iter().rev().map(|it| (it, outer.clone())));
        }
    }

    fn gather_words(&mut self, brain: &BrainBuilder) {
        brain.fact_words.iter().for_each(|word| self.note(word));
        self.definition.fact_words.extend(&brain.fact_words);
    }

    /// A scenario may ask a brain's query that no task runs.
    fn keep_unrun_queries(&mut self, brain: &BrainBuilder) {
        for (name, query) in &brain.queries {
            let is_run = self.definition.queries.iter().any(|search| search.name == *name);
            if let Some(query) = query.clone().filter(|_| !is_run) {
                self.note((name, query.fingerprint()));
                self.definition.queries.push(Search { name: *name, query });
            }
        }
    }

    /// Says whether an earlier declaration gave it another value of its type.
    fn declare(&mut self, fact: &author::Fact) -> bool {
        let is_valid = match fact.value {
            Value::Number(number) => number.is_finite(),
            Value::Point(point) => point.is_finite(),
            Value::Name(word) => self.definition.fact_words.contains(&(fact.name, word)),
            value => matches!(value, Value::None | Value::Flag(_)),
        };
        if !is_valid {
            let wanted = "a flag, a finite number, a point or `none`";
            self.error(fact.origin, format!("the fact `{}` must start as {wanted}", fact.name));
        }
        let kind = fact_type(fact.value);
        match self.definition.facts.iter().find(|(name, _)| *name == fact.name) {
            Some((name, first)) if fact_type(*first) != kind => {
                let first = fact_type(*first);
                let message = format!("the fact `{name}` is {kind} here, but {first} elsewhere");
                self.error(fact.origin, message);
            }
            Some((_, first)) => return *first != fact.value,
            None => {
                self.note((fact.name, fact.value));
                self.definition.facts.push((fact.name, fact.value));
            }
        }
        false
    }

    pub(super) fn fact(&mut self, wanted: Reference) -> Option<(usize, Type)> {
        let names: Vec<_> = self.definition.facts.iter().map(|(name, _)| *name).collect();
        self.note(wanted.name);
        let index = self.find(wanted, "fact", &names)?;
        Some((index, fact_type(self.definition.facts[index].1)))
    }

    pub(super) fn expression(&mut self, text: &Text, wanted: Type) -> Option<Expression> {
        let used = mentioned(&text.source, |name| text.text(name));
        self.note((&text.source, used, &text.places));
        let mut words = Words::new(&mut self.definition, self.catalog, text);
        let compiled = Expression::compile(&text.source, text, &mut words, wanted);
        // A brain that is built in Rust may name any finite point.
        #[cfg(feature = "yaml")]
        let compiled = match text.origin {
            None => compiled,
            Some(_) => compiled.and_then(Expression::within_reach),
        };
        compiled.map_err(|problem| self.faults.push(Fault::in_text(text, problem))).ok()
    }

    pub(super) fn condition<'t>(&mut self, texts: impl IntoIterator<Item = &'t Text>) -> Condition {
        let all = texts.into_iter().filter_map(|text| self.expression(text, Type::Flag));
        Condition::new(all.collect())
    }

    pub(super) fn span(&mut self, time: Time) -> Span {
        self.note(time);
        self.definition.times.push(time);
        Span(self.definition.times.len() - 1)
    }

    fn lasting(&mut self) -> Lasting {
        self.definition.lasting_words += 1;
        Lasting(self.definition.lasting_words - 1)
    }

    fn cooldown(&mut self, time: Option<Time>) -> Option<(Span, Lasting)> {
        time.map(|time| (self.span(time), self.lasting()))
    }

    /// Checks a number that must be finite and not negative.
    pub(super) fn amount<N: Into<f64> + Copy>(
        &mut self,
        origin: Origin,
        key: &str,
        amount: N,
    ) -> N {
        let value: f64 = amount.into();
        self.note(value);
        if !(value.is_finite() && value >= 0.0) {
            self.error(origin, format!("`{key}` must be finite and zero or more, not {value}"));
        }
        amount
    }

    fn part(
        &mut self,
        kind: PartKind,
        name: Option<Name>,
        parent: Option<PartId>,
        origin: Origin,
    ) -> PartId {
        // Its name and its place are not among its settings.
        let settings = self.settings;
        self.note((name, parent));
        self.settings = settings;
        self.definition.parts.push(Part {
            kind,
            name,
            parent,
            condition: None,
            was: Vec::new(),
            subject: String::new(),
            modifiers: Vec::new(),
            settings: 0,
            nodes: 0..0,
            origin,
            #[cfg(feature = "yaml")]
            place: None,
        });
        PartId(self.definition.parts.len() as u32 - 1)
    }

    fn scoring(&mut self, origin: Origin, scoring: &author::Scoring) -> Scoring {
        let factors = match scoring {
            author::Scoring::Factors(factors) => factors,
            author::Scoring::Constant(score) => {
                return Scoring::Constant(self.amount(origin, "score", *score));
            }
        };
        let factor = |(text, factor): &(Text, crate::scoring::Factor)| {
            self.note(factor);
            let of = self.expression(text, Type::Any)?;
            let kind = of.root().kind;
            if !(kind.fits(Type::Number) || kind.fits(Type::Flag)) {
                self.error(text.origin, format!("`of` must be a number or a flag, not {kind}"))
                    .help = kind.fits(Type::Point).then(|| "add `.distance`".to_owned());
            }
            Some((of, factor.clone()))
        };
        Scoring::Factors(factors.iter().filter_map(factor).collect())
    }

    fn targeting(&mut self, targeting: &author::Targeting) -> Targeting {
        let origin = targeting.origin;
        let scoring = targeting.score.as_ref().map(|score| self.scoring(origin, score));
        Targeting {
            when: self.condition(&targeting.when),
            scoring: scoring.unwrap_or(Scoring::Constant(1.0)),
            inertia: self.amount(origin, "inertia", targeting.inertia),
            every: self.span(targeting.every),
            due: self.lasting(),
        }
    }
}

/// A fact that starts as `none` holds an actor, which also serves as a point; or a point.
pub(super) fn fact_type(first: Value) -> Type {
    if first.is_none() { Type::Actor } else { first.kind() }
}
