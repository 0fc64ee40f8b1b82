//! Entries that read what a game never reported, or name what it did not declare.

use std::collections::BTreeSet;

use stakeout_ai::expression::{Op, Type};
use stakeout_ai::words::{closest, suggest};
use stakeout_ai::{Name, Value};

use super::Failure;
use super::abilities::Lack;
use super::foregone::untested;
use crate::frame::Frame;
use crate::game::{Field, Reports};
use crate::scenario::Scenario;
use crate::scenario::expect::{
    Condition, Expectation, Form, Happening, Property, Subexpression, Term,
};

/// The failure of an entry at the end of a run, if it has one of this kind.
pub(super) fn in_entry(frame: &dyn Frame, entry: &Expectation) -> Option<Failure> {
    let mut reading = Reading::new(frame)?;
    let its = Whom::Each(entry.each.as_deref().unwrap_or_default());
    let is_flag = !matches!(entry.form, Form::Unchanged(..) | Form::Same(..) | Form::States(_));
    let lack = reading.form(&entry.form, its).err();
    let parts =
        || entry.conditions().try_for_each(|it| reading.whole(it.root(), is_flag, its)).err();
    let lack = lack.or_else(parts).or(reading.prop.filter(|_| !reading.has_report))?;
    Some(untested(&entry.place, "this was not tested", lack))
}

/// A trigger may well be about props alone.
pub(super) fn in_trigger(frame: &dyn Frame, trigger: &Condition, its: &[usize]) -> Option<Lack> {
    Reading::new(frame)?.part(trigger.root(), Whom::Each(its)).err()
}

/// The actors that a part can be, and how many of them must have been reported.
#[derive(Clone, Copy)]
enum Whom<'a> {
    One(usize),
    Each(&'a [usize]),
    Any(&'a [usize]),
    Anyone,
}

struct Reading<'a> {
    scenario: &'a Scenario,
    reports: &'a Reports,
    /// Whether anything so far came from the game.
    has_report: bool,
    /// The first actor so far that only stands where the file put it.
    prop: Option<Lack>,
}

type Checked = Result<(), Lack>;

impl<'a> Reading<'a> {
    fn new(frame: &'a dyn Frame) -> Option<Self> {
        let (scenario, reports) = (frame.scenario(), frame.reports()?);
        Some(Self { scenario, reports, has_report: false, prop: None })
    }

    fn form(&mut self, form: &Form, its: Whom<'_>) -> Checked {
        match form {
            Form::States(actors) => actors.iter().try_for_each(|(actor, states)| {
                states.iter().try_for_each(|state| self.state(*state))?;
                self.field(whom(actor.root(), its), &[Field::State], "state")
            }),
            _ => Ok(()),
        }
    }

    fn part(&mut self, part: &Subexpression, its: Whom<'_>) -> Checked {
        let is = |kind| part.operands.iter().any(|operand| operand.kind == kind);
        let reads_points = match &part.op {
            Op::Term(Term::Quantified(_, group, _)) => {
                return self.whole(&part.operands[0], true, Whom::Any(&group.actors));
            }
            Op::Constant(Value::Actor(actor)) => return self.name(actor.slot()),
            Op::Term(Term::Property(_) | Term::Event(_) | Term::Changed(..)) => false,
            Op::Compare(comparison) => !comparison.is_equality() || is(Type::Point),
            _ => true,
        };
        let asks_the_state =
            part.operands.iter().any(|it| it.as_term() == Some(&Term::Property(Property::State)));
        for operand in &part.operands {
            if let (true, Op::Constant(Value::Name(state))) = (asks_the_state, &operand.op) {
                self.state(*state)?;
            }
            self.part(operand, its)?;
            self.use_of_fact(part, operand, its)?;
            if reads_points && operand.kind == Type::Actor {
                self.pose(whom(operand, its), Field::Position, "position")?;
            }
        }
        match (part.as_term(), &part.operands[..]) {
            (Some(term @ (Term::Property(_) | Term::Event(_))), [actor, others @ ..]) => {
                self.term(term, whom(actor, its))?;
                others.iter().try_for_each(|it| self.all(whom(it, its), Self::existed))
            }
            _ => Ok(()),
        }
    }

    fn term(&mut self, term: &Term, who: Whom<'_>) -> Checked {
        use {Field as F, Happening as H, Property as P};
        let declared = &self.reports.declared;
        match *term {
            Term::Property(P::Position | P::Speed | P::Travelled | P::Inside(_)) => {
                self.pose(who, F::Position, "position")
            }
            Term::Property(P::Facing) => self.pose(who, F::Facing, "facing"),
            Term::Property(P::Fact(fact)) => self.all(who, |it, actor| it.fact(actor, fact)),
            Term::Property(P::Sees) | Term::Event(H::Lost(_) | H::Noticed(Some(_))) => {
                self.field(who, &[F::Sees], "sees")
            }
            Term::Event(H::Noticed(None)) => self.field(who, &[F::Sees, F::Knows], "sees"),
            Term::Property(P::Knows(_) | P::Tracks) | Term::Event(H::Forgot(_)) => {
                self.field(who, &[F::Knows], "knows")
            }
            Term::Property(P::Target) => self.field(who, &[F::Target], "target"),
            Term::Property(P::State | P::TimeInState) | Term::Event(H::Transitioned) => {
                self.field(who, &[F::State], "state")
            }
            Term::Property(P::Active(name)) if !declared.states.contains(&name) => {
                let as_task = self.task(name).and_then(|()| self.field(who, &[F::Tasks], "tasks"));
                let is_like_a_state = closest(name.as_str(), words(&declared.states)).is_some()
                    && !self.reports.tasks.contains(&name)
                    && !declared.tasks.contains(&name);
                if is_like_a_state { self.state(name) } else { as_task }
            }
            Term::Property(P::Active(state)) | Term::Event(H::Entered(state) | H::Left(state)) => {
                self.state(state).and_then(|()| self.field(who, &[F::State], "state"))
            }
            Term::Event(H::Started(task) | H::Done(task)) => {
                self.task(task).and_then(|()| self.field(who, &[F::Tasks], "tasks"))
            }
            Term::Event(H::Did(event)) => {
                self.has_report = true;
                among(&declared.events, event, "event").and_then(|()| self.all(who, Self::existed))
            }
            _ => Ok(()),
        }
    }

    /// Those that never came count only if none did.
    fn all(&mut self, who: Whom<'_>, check: impl Fn(&mut Self, usize) -> Checked) -> Checked {
        let actors = match who {
            Whom::One(actor) => return check(self, actor),
            Whom::Each(actors) | Whom::Any(actors) => actors.to_vec(),
            Whom::Anyone => (0..self.scenario.actors.len()).collect(),
        };
        let came = actors.iter().filter(|it| self.reports.records[**it].has(Field::Existed));
        let came: Vec<_> = came.copied().collect();
        let tried = if came.is_empty() { &actors[..actors.len().min(1)] } else { &came };
        let mut results = tried.iter().map(|&actor| check(self, actor));
        match who {
            Whom::Each(_) => results.collect(),
            _ => results.next().map_or(Ok(()), |first| {
                first.or_else(|lack| results.find(Result::is_ok).unwrap_or(Err(lack)))
            }),
        }
    }

    fn field(&mut self, who: Whom<'_>, any_of: &[Field], key: &str) -> Checked {
        self.has_report = true;
        self.all(who, |it, actor| {
            let is_reported = any_of.iter().any(|field| it.reports.records[actor].has(*field));
            if is_reported { Ok(()) } else { Err(it.silence(actor, key)) }
        })
    }

    /// The script's word is as good as the game's, and a prop needs neither.
    fn pose(&mut self, who: Whom<'_>, field: Field, key: &str) -> Checked {
        self.all(who, |it, actor| {
            let record = &it.reports.records[actor];
            it.has_report |= record.has(field);
            if record.has(field) || record.has(Field::Posed) {
                Ok(())
            } else if record.has(Field::Mentioned) || !it.scenario.actors[actor].is_placed {
                Err(it.silence(actor, key))
            } else {
                it.prop = it.prop.take().or_else(|| Some(it.silence(actor, key)));
                Ok(())
            }
        })
    }

    fn fact(&mut self, actor: usize, fact: Name) -> Checked {
        let (record, listed) = (&self.reports.records[actor], &self.scenario.actors[actor]);
        let is_listed = listed.kind.facts.iter().any(|(name, _)| *name == fact);
        self.has_report |= record.facts.contains_key(&fact);
        if record.facts.contains_key(&fact)
            || is_listed && (record.has(Field::Changed) || !record.has(Field::Mentioned))
        {
            return Ok(());
        }
        let lack = self.silence(actor, &format!("facts.{fact}"));
        Err(Lack {
            fix: suggest(fact.as_str(), record.facts.keys().map(|it| it.as_str()))
                .unwrap_or(lack.fix),
            ..lack
        })
    }

    /// A fact's type is not known until it is reported, and one of the wrong type is never true.
    fn use_of_fact(
        &mut self,
        whole: &Subexpression,
        part: &Subexpression,
        its: Whom<'_>,
    ) -> Checked {
        let Some(&Term::Property(Property::Fact(fact))) = part.as_term() else { return Ok(()) };
        let other = whole.operands.iter().find(|it| !std::ptr::eq(*it, part));
        let wanted = match (&whole.op, other) {
            _ if std::ptr::eq(whole, part) => Type::Flag,
            (Op::Not | Op::And | Op::Or, _) => Type::Flag,
            (Op::Compare(_), Some(other)) if other.kind != Type::None => other.kind,
            _ => return Ok(()),
        };
        self.all(whom(&part.operands[0], its), |it, actor| {
            let kinds = it.reports.records[actor].facts.get(&fact).into_iter().flatten();
            let kinds: Vec<_> = kinds.filter(|kind| **kind != Type::None).collect();
            match kinds.iter().any(|kind| kind.fits(wanted) || wanted.fits(**kind)) {
                false if !kinds.is_empty() => Err(Lack {
                    cause: format!(
                        "the game reports `{fact}` as {}, and never as {wanted}",
                        kinds[0]
                    ),
                    fix: "compare it with a value of its own kind".to_owned(),
                }),
                _ => Ok(()),
            }
        })?;
        let Some(Op::Constant(Value::Name(text))) = other.map(|it| &it.op) else { return Ok(()) };
        let texts = &self.reports.texts;
        match closest(text.as_str(), words(texts)).filter(|_| !texts.contains(text)) {
            None => Ok(()),
            Some(near) => Err(Lack {
                cause: format!("the game never reported the text `{text}`"),
                fix: format!("did you mean `{near}`?"),
            }),
        }
    }

    /// A whole expression, which is a flag unless the entry only watches its value.
    fn whole(&mut self, root: &Subexpression, is_flag: bool, its: Whom<'_>) -> Checked {
        self.part(root, its)?;
        if is_flag { self.use_of_fact(root, root, its) } else { Ok(()) }
    }

    fn silence(&self, actor: usize, key: &str) -> Lack {
        let name = self.scenario.actors[actor].name;
        Lack {
            cause: format!("the game never reported `{key}` of {name}"),
            fix: "have it report that, even if it is empty; or ask about another actor".to_owned(),
        }
    }

    fn existed(&mut self, actor: usize) -> Checked {
        let actors = self.scenario.actors.iter().zip(&self.reports.records);
        let came = actors.filter(|(_, record)| record.has(Field::Existed));
        let name = self.scenario.actors[actor].name.as_str();
        match self.reports.records[actor].has(Field::Existed) {
            true => Ok(()),
            false => Err(Lack {
                cause: format!("the game never reported an actor called `{name}`"),
                fix: suggest(name, came.map(|(actor, _)| actor.name.as_str()))
                    .unwrap_or_else(|| "have it report its actors".to_owned()),
            }),
        }
    }

    /// Only the game can vouch for a name that `actors` lacks.
    fn name(&mut self, actor: usize) -> Checked {
        let name = self.scenario.actors[actor].name.as_str();
        self.scenario.names.get(name).map_or_else(|| self.existed(actor), |_| Ok(()))
    }

    fn state(&self, state: Name) -> Checked {
        among(&self.reports.declared.states, state, "state")
    }

    /// Where tasks are not declared, only one that looks like a slip can be told.
    fn task(&self, task: Name) -> Checked {
        let (declared, run) = (&self.reports.declared.tasks, &self.reports.tasks);
        match closest(task.as_str(), words(run)).filter(|_| !run.contains(&task)) {
            _ if !declared.is_empty() => among(declared, task, "task"),
            None => Ok(()),
            Some(near) => Err(Lack {
                cause: format!("the game never reported a task called `{task}`"),
                fix: format!("did you mean `{near}`? If not, have the game declare its `tasks`"),
            }),
        }
    }
}

fn whom<'a>(actor: &Subexpression, its: Whom<'a>) -> Whom<'a> {
    match actor.op {
        Op::Constant(Value::Actor(actor)) => Whom::One(actor.slot()),
        Op::Term(Term::It | Term::Other) => its,
        _ => Whom::Anyone,
    }
}

fn words(names: &BTreeSet<Name>) -> impl Iterator<Item = &'static str> {
    names.iter().map(|name| name.as_str())
}

fn among(declared: &BTreeSet<Name>, name: Name, noun: &str) -> Checked {
    let lack = || Lack {
        cause: format!("the game declares no {noun} called `{name}`"),
        fix: suggest(name.as_str(), words(declared))
            .unwrap_or_else(|| format!("list it under `{noun}s` in the game's first line")),
    };
    declared.contains(&name).then_some(()).ok_or_else(lack)
}
