//! By how much an expression holds in one tick, as in signal temporal logic: above zero where it
//! does, and below where it does not. What has only a truth is infinite.

use stakeout_ai::brain::Decision;
use stakeout_ai::expression::{Comparison, Op};
use stakeout_ai::perception::{Explanation, Look, Miss, Noise, PerceptionEvent, Sensor};
use stakeout_ai::{EventKind, Name};

use super::outline::Outline;
use crate::frame::Effect;
use crate::judge::Scene;
use crate::judge::explain::{is_noise, is_quantified, looks, tests_of};
use crate::scenario::expect::{Happening, Property, Quantifier, Subexpression, Term};

pub(super) fn truth(holds: bool) -> f64 {
    if holds { f64::INFINITY } else { f64::NEG_INFINITY }
}

/// `has_measured` is set if any term has a size.
pub(in crate::judge) fn signed(
    scene: Scene<'_>,
    part: &Subexpression,
    has_measured: &mut bool,
) -> f64 {
    let operands = part.operands.iter();
    let size = match &part.op {
        Op::Not => return -signed(scene, &part.operands[0], has_measured),
        Op::And | Op::Or => {
            return joined(part.op == Op::And, operands.map(|it| signed(scene, it, has_measured)));
        }
        // One inside another would be gone through once for every member of the outer.
        Op::Term(Term::Quantified(quantifier, group, _)) if !is_quantified(&part.operands[0]) => {
            let each = scene
                .members(group)
                .map(|it| signed(scene.with(Some(it)), &part.operands[0], has_measured));
            return joined(*quantifier == Quantifier::All, each);
        }
        // What is meant to be equal can't be more so.
        Op::Compare(Comparison::Equal) if part.holds(&scene) => None,
        Op::Compare(Comparison::NotEqual) => {
            let equal = Subexpression { op: Op::Compare(Comparison::Equal), ..part.clone() };
            equal.slack(&scene).filter(|_| part.holds(&scene)).map(f64::abs)
        }
        Op::Compare(_) => part.slack(&scene).map(f64::abs),
        Op::Term(term) => of_term(scene, term, part),
        _ => None,
    };
    let size = size.filter(|size| size.is_finite());
    *has_measured |= size.is_some();
    size.unwrap_or(f64::INFINITY).copysign(truth(part.holds(&scene)))
}

fn joined(all: bool, each: impl Iterator<Item = f64>) -> f64 {
    each.fold(truth(all), if all { f64::min } else { f64::max })
}

/// How far somebody or a noise would have to move to change the term.
fn of_term(scene: Scene<'_>, term: &Term, part: &Subexpression) -> Option<f64> {
    let (Term::Property(_) | Term::Event(_)) = term else { return None };
    let (actor, holds) = (scene.actor(part.operands.first()?)?, part.holds(&scene));
    let other = part.operands.get(1).and_then(|other| scene.actor(other));
    let knows = || scene.frame.track(actor, scene.id(other?)?);
    match *term {
        Term::Property(Property::Inside(region)) => {
            let here = scene.body(actor)?.position();
            Some(scene.scenario().regions[region].1.nearest_on_outline(here).floor_distance(here))
        }
        Term::Property(Property::Sees | Property::SeesNow) => {
            sensed(scene, actor, other?, Some(Sensor::SIGHT.into()), holds)
        }
        Term::Property(Property::Senses(sense)) => sensed(scene, actor, other?, Some(sense), holds),
        Term::Property(Property::Knows(sense)) | Term::Event(Happening::Noticed(sense))
            if knows().is_none() =>
        {
            sensed(scene, actor, other?, sense, holds)
        }
        Term::Event(Happening::Heard(name)) => {
            let noises =
                noises(scene, actor, holds).into_iter().filter(|it| is_noise(it, name, other));
            noises.filter_map(|noise| heard(scene, actor, noise, holds)).reduce(if holds {
                f64::max
            } else {
                f64::min
            })
        }
        _ => None,
    }
}

/// Whether moving could change what the sensor makes of it.
fn is_placed(look: &Explanation<'_>) -> bool {
    !matches!(look.look, Look::Missed(Miss::Own | Miss::Group | Miss::Attitude(_) | Miss::Category))
}

/// Zero where only time keeps the agent from agreeing with its eyes.
fn sensed(
    scene: Scene<'_>,
    actor: usize,
    other: usize,
    sense: Option<Name>,
    holds: bool,
) -> Option<f64> {
    let (percepts, body, walls) =
        (scene.frame.modelled(actor)?, scene.body(other)?, scene.frame.walls());
    let looks = looks(scene, actor, other, sense).into_iter().filter(is_placed);
    let is_found = |at| percepts.would_find(body.id, at, sense, &mut scene.frame.rays());
    Outline::new(walls, body.position(), holds, &is_found).distance(looks.map(|it| (it, it.range)))
}

fn heard(scene: Scene<'_>, actor: usize, noise: Noise, holds: bool) -> Option<f64> {
    let is_found = |position| {
        let mut moved = noise;
        moved.position = position;
        tests_of(scene, actor, &moved).iter().any(|it| it.look == Look::Detected)
    };
    let ears = tests_of(scene, actor, &noise).into_iter().filter(is_placed);
    let ears = ears.map(|it| (it, it.range.min(noise.radius.into())));
    Outline::new(scene.frame.walls(), noise.position, holds, &is_found).distance(ears)
}

/// Those that the actor has heard in this tick, or else those that were made in it.
fn noises(scene: Scene<'_>, actor: usize, are_heard: bool) -> Vec<Noise> {
    if are_heard {
        let heard = scene.events(actor).filter_map(|event| match *event {
            EventKind::Perception(PerceptionEvent::Heard { noise, .. }) => Some(noise),
            _ => None,
        });
        return heard.collect();
    }
    let scripted = scene.frame.effects().filter_map(|effect| match effect {
        Effect::Noise(noise) => {
            Some(noise.with_source(noise.source.and_then(|by| scene.id(by.slot()))))
        }
        _ => None,
    });
    let made = scene.frame.events().iter().filter_map(|event| match event.kind {
        EventKind::Decision(Decision::Noise { at, radius, category, .. }) => {
            Some(Noise::new(at, radius, category).with_source(event.actor))
        }
        _ => None,
    });
    scripted.chain(made).collect()
}
