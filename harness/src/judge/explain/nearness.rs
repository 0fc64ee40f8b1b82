//! How near an expression is to a value. The numbers mean nothing but that less is nearer.

use stakeout_ai::expression::Op;
use stakeout_ai::perception::{Explanation, Look, Miss, Noise, Sensor};
use stakeout_ai::{Name, Value};

use super::Witness;
use super::noises::{is_noise, tests_of};
use super::senses::looks;
use crate::scenario::expect::{Happening, Property, Quantifier, Subexpression, Term};

/// The gap of what is false with no telling by how much.
const FAR: f64 = 1.0;

/// The gap of what lacks only its moment.
const HAIR: f64 = 1e-9;

/// From 0 and up, to between 0 and 1.
pub(in crate::judge) fn squeezed(amount: f64) -> f64 {
    HAIR + amount.max(0.0) / (amount.max(0.0) + 1.0) * (1.0 - 2.0 * HAIR)
}

pub(in crate::judge) fn is_quantified(part: &Subexpression) -> bool {
    part.has_term(&|term| matches!(term, Term::Quantified(..)))
}

impl Witness<'_> {
    /// Zero if the flag is as wanted.
    pub(super) fn gap(self, part: &Subexpression, wanted: bool) -> f64 {
        let scene = self.scene;
        if part.holds(&scene) == wanted {
            return 0.0;
        }
        let gaps = || part.operands.iter().map(|operand| self.gap(operand, wanted));
        let gap = match &part.op {
            Op::Not => Some(self.gap(&part.operands[0], !wanted)),
            Op::And | Op::Or if (part.op == Op::And) == wanted => Some(gaps().sum()),
            Op::And | Op::Or => gaps().reduce(f64::min),
            Op::Compare(_) => part.slack(&scene).map(|slack| squeezed(slack.abs())).or_else(|| {
                let (state, Value::Name(name)) =
                    (&part.operands[0], part.operands[1].evaluate(&scene))
                else {
                    return None;
                };
                let is_state = wanted && state.as_term() == Some(&Term::Property(Property::State));
                self.way_to(scene.actor(state.operands.first()?).filter(|_| is_state)?, name)
            }),
            // One inside another would be gone through once for every member of the outer.
            Op::Term(Term::Quantified(..)) if is_quantified(&part.operands[0]) => None,
            Op::Term(Term::Quantified(quantifier, group, _)) => {
                let gaps = scene
                    .members(group)
                    .map(|it| self.with(Some(it)).gap(&part.operands[0], wanted));
                match (*quantifier == Quantifier::All) == wanted {
                    true => Some(gaps.sum()),
                    false => gaps.reduce(f64::min),
                }
            }
            Op::Term(term) if wanted => self.shortfall(term, &part.operands),
            _ => None,
        };
        gap.unwrap_or(FAR).max(HAIR)
    }

    fn shortfall(self, term: &Term, operands: &[Subexpression]) -> Option<f64> {
        use {Happening as H, Property as P};
        let scene = self.scene;
        let actor = scene.actor(operands.first()?)?;
        let other = operands.get(1).and_then(|other| scene.actor(other));
        let here = scene.body(actor)?.position();
        match *term {
            Term::Property(P::Sees | P::SeesNow) => {
                self.to_sense(actor, other?, Some(Sensor::SIGHT.into()))
            }
            Term::Property(P::Senses(sense)) => self.to_sense(actor, other?, Some(sense)),
            Term::Property(P::Knows(sense)) | Term::Event(H::Noticed(sense)) => {
                self.to_sense(actor, other?, sense)
            }
            Term::Property(P::Inside(region)) => {
                Some(squeezed(scene.scenario().regions[region].1.distance(here)))
            }
            Term::Property(P::Active(name)) | Term::Event(H::Entered(name) | H::Started(name)) => {
                self.way_to(actor, name)
            }
            Term::Event(H::Heard(name)) => {
                self.to_hear(actor, |noise| is_noise(noise, name, other))
            }
            Term::Event(H::Forgot(_)) => {
                let age = scene.tick() - scene.frame.track(actor, scene.id(other?)?)?.sensed;
                Some(FAR - squeezed(age as f64)).filter(|_| age > 0)
            }
            _ => None,
        }
    }

    /// How near the actor comes to hearing any of this tick's noises that pass the test.
    pub(super) fn to_hear(self, actor: usize, test: impl Fn(&Noise) -> bool) -> Option<f64> {
        let gap = |noise| {
            tests_of(self.scene, actor, noise).iter().map(margin).fold(FAR - HAIR, f64::min)
        };
        self.past.sounding.iter().filter(|noise| test(noise)).map(gap).reduce(f64::min)
    }

    fn to_sense(self, actor: usize, other: usize, sense: Option<Name>) -> Option<f64> {
        let gap = |look: &Explanation<'_>| margin(look) * (1.0 - look.awareness / 2.0);
        looks(self.scene, actor, other, sense).iter().map(gap).reduce(f64::min)
    }
}

/// A look that passed more of its tests is nearer.
pub(super) fn margin(look: &Explanation<'_>) -> f64 {
    let (stage, amount) = match look.look {
        Look::Missed(Miss::Blocked(_)) => (1, look.distance),
        Look::Missed(Miss::Cone { off_axis, limit }) => (2, (off_axis - limit).into()),
        Look::Missed(Miss::Range { distance, range }) => (3, (distance - range).into()),
        Look::Missed(_) => (4, 0.0),
        _ => (0, 1.0),
    };
    (f64::from(stage) + squeezed(amount)) / 5.0
}
