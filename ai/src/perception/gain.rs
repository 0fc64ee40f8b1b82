//! What scales how fast a sensor's meter fills.

use super::probe::Probe;
use super::{Perception, Percepts};
use crate::expression::{Context, Expression, Path, Problem, Subexpression, Type, Vocabulary};
use crate::{ActorId, Error, Name, Rate, Value, Vec3};

/// An expression over the actor that is in view. At 2 the meter fills twice as fast, and at 0 or
/// less it stands still. Where it has no value, as for an actor that lacks a fact, it is 1.
///
/// It can read `target.distance`, `target.speed`, `target.angle` (degrees off the sensor's axis),
/// `target.facts.NAME` and `self.facts.NAME`. A flag reads 0 or 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Gain(pub(super) Expression<Term>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Term {
    Distance,
    Speed,
    Angle,
    Fact { is_own: bool, name: Name },
}

const MEMBERS: [(&str, Term); 3] =
    [("distance", Term::Distance), ("speed", Term::Speed), ("angle", Term::Angle)];

impl Gain {
    /// Reads the expression, such as `"target.facts.light * 2"`.
    pub fn new(text: &str) -> Result<Self, Error> {
        let invalid =
            Error::Invalid { what: "`gain`", must_be: "a number, worked out from `target`" };
        Expression::compile(text, &(), &mut Words, Type::Number).map(Self).or(Err(invalid))
    }

    /// As it was written.
    pub fn text(&self) -> &str {
        self.0.text()
    }

    /// The facts that it reads, and for each whether it is the observer's own.
    #[doc(hidden)]
    pub fn facts(&self) -> Vec<(Name, bool)> {
        let mut facts = Vec::new();
        self.0.root().walk(&mut |part| {
            if let Some(&Term::Fact { is_own, name }) = part.as_term() {
                facts.push((name, is_own));
            }
        });
        facts
    }
}

pub(super) struct Words;

impl Vocabulary for Words {
    type Term = Term;

    fn word(&mut self, path: &mut Path<'_>) -> Result<Option<Subexpression<Term>>, Problem> {
        let (is_own, usage) = match path.step().key().as_str() {
            "target" => (false, "target.distance"),
            "self" => (true, "self.facts.NAME"),
            _ => return Ok(None),
        };
        let (step, members) = (path.advance(usage)?, if is_own { &[][..] } else { &MEMBERS });
        let term = match members.iter().find(|(word, _)| *word == step.key()) {
            Some((_, term)) => *term,
            None if step.key() == "facts" => {
                Term::Fact { is_own, name: Name::new(&path.advance("target.facts.NAME")?.word) }
            }
            None => {
                let known = members.iter().map(|(word, _)| *word).chain(["facts"]);
                let message = format!("`gain` can't read `{}`", step.word);
                return Err(Problem::new(step.span, message).suggest(&step.word, known));
            }
        };
        Ok(Some(Subexpression::term(term, Type::Number, Vec::new())))
    }

    fn member(
        &mut self,
        _: &Subexpression<Term>,
        _: &mut Path<'_>,
    ) -> Result<Option<Subexpression<Term>>, Problem> {
        Ok(None)
    }

    fn known(&self, of: Option<&Subexpression<Term>>) -> Vec<String> {
        of.map_or(vec!["target".into(), "self".into()], |_| Vec::new())
    }
}

/// Reads terms through a function.
struct Readings<F>(Rate, F);

impl<F: Fn(Term) -> Option<f64>> Context<Term> for Readings<F> {
    fn rate(&self) -> Rate {
        self.0
    }

    fn read(&self, term: &Term, _: &[Subexpression<Term>]) -> Value {
        self.1(*term).into()
    }

    fn position(&self, _: ActorId) -> Option<Vec3> {
        None
    }
}

impl Perception {
    /// Works out the gain of each look that has just found somebody. It holds until the next look.
    pub(crate) fn weigh(
        &mut self,
        fact: impl Fn(ActorId, Name) -> Option<Value>,
        speed: impl Fn(ActorId) -> f64,
    ) {
        if self.totals.gains == 0 {
            return;
        }
        let (roster, now, rate) = (&self.shared.roster, self.shared.now, self.rate);
        for &(id, _) in &self.changed {
            let Some((body, agent)) = roster.get(id).zip(self.agents[id.slot()].as_mut()) else {
                continue;
            };
            for (state, sensor) in agent.sensing.sensors.iter_mut().zip(&agent.sensor_set.sensors) {
                let Some((gain, gradual)) =
                    sensor.settings.gain.as_ref().zip(state.gradual.as_mut())
                else {
                    continue;
                };
                for glimpse in gradual.awareness.glimpses.iter_mut().filter(|it| it.found == now) {
                    let Some(other) = roster.get(glimpse.percept.who) else { continue };
                    let encounter = Probe::new(roster, sensor, body).meet(other, false);
                    let read = |term| match term {
                        Term::Distance => Some(encounter.distance),
                        Term::Speed => Some(speed(other.id)),
                        Term::Angle => Some(encounter.off_axis()),
                        Term::Fact { is_own, name } => {
                            fact(if is_own { id } else { other.id }, name)?.to_number(rate)
                        }
                    };
                    glimpse.gain =
                        gain.0.root().number(&Readings(rate, read)).unwrap_or(1.0).max(0.0);
                }
            }
        }
    }
}

impl<'a> Percepts<'a> {
    /// The gain of a sensor that has one and has the actor in view, and its value.
    #[doc(hidden)]
    pub fn gain(&self, who: ActorId) -> Option<(&'a Gain, f64)> {
        let mut rising = self.glimpses().filter(|(_, it)| it.percept.who == who && it.is_rising());
        rising.find_map(|(sensor, glimpse)| Some((sensor.settings.gain.as_ref()?, glimpse.gain)))
    }
}
