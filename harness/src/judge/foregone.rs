//! Entries whose result is settled before the run, by something that an actor lacks.
//!
//! One that its author settled on purpose, with `true` or a parameter, is none of these.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use stakeout_ai::expression::{Comparison, Context, Op};
use stakeout_ai::yaml::Place;
use stakeout_ai::{ActorId, Rate, Value, Vec3};

use super::abilities::{Abilities, Lack};
use super::readings::absent;
use super::wording::quoted;
use super::{Failure, FailureKind, unreported};
use crate::frame::Frame;
use crate::scenario::expect::{
    Condition, Expectation, Form, Group, Limits, Moment, Property, Quantifier, Subexpression, Term,
    handle,
};
use crate::scenario::{Scenario, Trigger};

/// The value that a part has in every tick of every run.
#[derive(Clone)]
struct Fixed {
    value: Value,
    /// Nothing if it is written so.
    lack: Option<Lack>,
}

pub(super) struct Foregone<'s> {
    scenario: &'s Scenario,
    walled_in: Vec<usize>,
    abilities: OnceCell<Abilities<'s>>,
    /// By slot. A quantifier never depends on an outer `it`.
    quantified: RefCell<BTreeMap<usize, Option<Fixed>>>,
}

/// The entries of the script that nothing could set off. One in a part, or in a file with cases,
/// may be there for other runs.
pub(crate) fn idle_entries(frame: &dyn Frame, path: &Path) -> Vec<Failure> {
    let scenario = frame.scenario();
    let foregone = Foregone::new(scenario, Vec::new());
    let written = scenario.script.chunk_by(|a, b| Arc::ptr_eq(&a.action, &b.action));
    let own = written.filter(|alike| scenario.cases == 1 && alike[0].place.path() == path);
    let idle = own.filter_map(|alike| {
        let (Trigger::When(trigger) | Trigger::Whenever(trigger)) = &alike[0].trigger else {
            return None;
        };
        let its: Vec<_> = alike.iter().filter_map(|entry| entry.it).collect();
        if let Some(lack) = unreported::in_trigger(frame, trigger, &its) {
            return Some(untested(&alike[0].place, "this trigger was not tested", lack));
        }
        let lack = first_lack(alike.iter().map(|entry| foregone.never(trigger, entry.it)))?;
        Some(untested(&alike[0].place, "this action can never run", lack))
    });
    idle.collect()
}

pub(super) fn untested(place: &Place, what: &str, Lack { cause, fix }: Lack) -> Failure {
    let (place, message) = (place.clone(), format!("{what}: {cause}"));
    Failure {
        kind: FailureKind::Untested,
        place,
        tick: None,
        message,
        notes: Vec::new(),
        help: Some(fix),
    }
}

/// The first, if there is one for each.
fn first_lack(mut lacks: impl Iterator<Item = Option<Lack>>) -> Option<Lack> {
    lacks.next()?.filter(|_| lacks.all(|lack| lack.is_some()))
}

impl<'s> Foregone<'s> {
    pub(super) fn new(scenario: &'s Scenario, walled_in: Vec<usize>) -> Self {
        Self { scenario, walled_in, abilities: OnceCell::new(), quantified: RefCell::default() }
    }

    fn abilities(&self) -> &Abilities<'s> {
        self.abilities.get_or_init(|| Abilities::new(self.scenario, self.walled_in.clone()))
    }

    /// The failure of an entry that has passed, if it would have whatever happened. One member of
    /// its `each` that could have failed it is enough.
    pub(super) fn of(&self, entry: &Expectation) -> Option<Failure> {
        let certain = first_lack(super::singly(entry).map(|it| self.of_form(&entry.form, it)));
        certain.map(|lack| untested(&entry.place, "this can't fail", lack)).or_else(|| {
            let until = entry.window.until.as_ref().and_then(Moment::condition)?;
            let lack = first_lack(super::singly(entry).map(|it| self.never(until, it)))?;
            Some(untested(&entry.place, "`until` can never end the window", lack))
        })
    }

    fn of_form(&self, form: &Form, it: Option<usize>) -> Option<Lack> {
        let lack = |cause: &str, fix: &str| Some(Lack { cause: cause.into(), fix: fix.into() });
        let deciding = match form {
            Form::Whenever { cause, then, .. } if cause.root().means_the_same(then.root()) => {
                return lack("`then` is the same as `whenever`", "say what must follow");
            }
            Form::Whenever { then, .. } => vec![then],
            Form::Count(_, Limits { at_least: 0, at_most: None, .. })
                if self.scenario.cases == 1 =>
            {
                return lack("every count is at least 0", "for none at all, write `exactly: 0`");
            }
            Form::States(actors) => {
                return first_lack(actors.iter().map(|(actor, _)| {
                    self.abilities().to_have_a_state(self.actor(actor, actor.root(), it)?)
                }));
            }
            _ => form.conditions(),
        };
        let fixed = deciding.iter().map(|condition| self.fixed(condition, condition.root(), it));
        fixed.collect::<Option<Vec<_>>>()?.into_iter().find_map(|fixed| fixed.lack)
    }

    fn never(&self, condition: &Condition, it: Option<usize>) -> Option<Lack> {
        self.fixed(condition, condition.root(), it).filter(|it| !it.value.holds())?.lack
    }

    fn actor(&self, whole: &Condition, part: &Subexpression, it: Option<usize>) -> Option<usize> {
        match self.fixed(whole, part, it)?.value {
            Value::Actor(actor) => Some(actor.slot()),
            _ => None,
        }
    }

    fn fixed(&self, whole: &Condition, part: &Subexpression, it: Option<usize>) -> Option<Fixed> {
        let operands = || part.operands.iter().map(|operand| self.fixed(whole, operand, it));
        let with_itself = |value: Value| {
            let [left, right, ..] = &part.operands[..] else { return None };
            let mut reads_the_run = false;
            left.walk(&mut |it| {
                reads_the_run |= matches!(it.op, Op::Term(_) | Op::Constant(Value::Actor(_)));
            });
            (reads_the_run && left.means_the_same(right)).then_some(())?;
            let cause = format!("{} is set against itself", quoted(whole.text_of(left)));
            Some(Fixed { value, lack: Some(Lack { cause, fix: "change one side".to_owned() }) })
        };
        match &part.op {
            Op::Term(Term::It) => Some(Fixed { value: handle(it?).into(), lack: None }),
            Op::Term(Term::Distance) => with_itself(0.into()),
            Op::Term(Term::Changed(..)) => {
                Some(Fixed { value: false.into(), ..operands().next()?? })
            }
            Op::Term(Term::Quantified(quantifier, group, slot)) => {
                let known = self.quantified.borrow().get(&slot.0).cloned();
                known.unwrap_or_else(|| {
                    let fixed = self.over(whole, *quantifier, group, &part.operands[0]);
                    self.quantified.borrow_mut().insert(slot.0, fixed.clone());
                    fixed
                })
            }
            Op::Term(term @ (Term::Property(_) | Term::Event(_))) => {
                self.about_actor(term, operands().collect())
            }
            Op::Term(_) => None,
            Op::And | Op::Or => {
                let (decisive, operands) = (part.op == Op::Or, operands().collect::<Vec<_>>());
                let deciding = operands.iter().flatten().filter(|it| it.value.holds() == decisive);
                let deciding = deciding.min_by_key(|it| it.lack.is_some()).cloned();
                let deciding = deciding.map(|it| Fixed { value: decisive.into(), ..it });
                deciding.or_else(|| self.operate(part, operands.into_iter()))
            }
            Op::Compare(comparison) => self.operate(part, operands()).or_else(|| {
                use Comparison::{Greater, Less, NotEqual};
                with_itself((!matches!(comparison, Less | Greater | NotEqual)).into())
            }),
            _ => self.operate(part, operands()),
        }
    }

    fn about_actor(&self, term: &Term, operands: Vec<Option<Fixed>>) -> Option<Fixed> {
        let actor = |index: usize| match operands.get(index)?.as_ref()?.value {
            Value::Actor(actor) => Some(actor.slot()),
            _ => None,
        };
        let of_nobody = operands.iter().flatten().find(|it| it.value.is_none());
        let (lack, value) = match (of_nobody, term) {
            (Some(nobody), _) => (nobody.lack.clone(), None),
            (None, _) => {
                let counts = matches!(term, Term::Property(Property::Tracks | Property::Plans));
                let lack = self.abilities().lack(term, actor(0)?, actor(1))?;
                (Some(lack), counts.then_some(0.into()))
            }
        };
        let otherwise = if let Term::Property(it) = term { absent(*it) } else { false.into() };
        Some(Fixed { value: value.unwrap_or(otherwise), lack })
    }

    fn over(
        &self,
        whole: &Condition,
        quantifier: Quantifier,
        group: &Group,
        test: &Subexpression,
    ) -> Option<Fixed> {
        let mut tests = group.actors.iter().map(|&it| self.fixed(whole, test, Some(it)));
        let first = tests.next()??;
        let holds = first.value.holds();
        // Members may leave, and then the value is that of an empty group.
        let is_as_if_empty = holds == (quantifier == Quantifier::All);
        let is_fixed = (is_as_if_empty || !group.changes)
            && tests.all(|other| other.is_some_and(|it| it.value.holds() == holds));
        let value = match quantifier {
            Quantifier::Count => (if holds { group.actors.len() as f64 } else { 0.0 }).into(),
            Quantifier::Any | Quantifier::All => holds.into(),
            Quantifier::Min | Quantifier::Max => return None,
        };
        is_fixed.then_some(Fixed { value, ..first })
    }

    /// An operator, if each of its operands is fixed.
    fn operate(
        &self,
        part: &Subexpression,
        operands: impl Iterator<Item = Option<Fixed>>,
    ) -> Option<Fixed> {
        let operands: Vec<_> = operands.collect::<Option<_>>()?;
        let has = |test: fn(&Value) -> bool| operands.iter().any(|it| test(&it.value));
        // Anywhere else an actor is the point at which it stands.
        let is_identity = matches!(part.op, Op::Compare(it) if it.is_equality())
            && !has(|value| matches!(value, Value::Point(_)));
        if has(|value| matches!(value, Value::Actor(_))) && !is_identity {
            return None;
        }
        let constants = operands.iter().map(|it| Subexpression::constant(it.value)).collect();
        let known = Subexpression { op: part.op.clone(), operands: constants, ..*part };
        let lack = operands.into_iter().find_map(|it| it.lack);
        Some(Fixed { value: known.evaluate(self), lack })
    }
}

/// For parts that have no term in them.
impl Context<Term> for Foregone<'_> {
    fn rate(&self) -> Rate {
        self.scenario.rate
    }

    fn read(&self, _: &Term, _: &[Subexpression]) -> Value {
        Value::None
    }

    fn position(&self, _: ActorId) -> Option<Vec3> {
        None
    }
}
