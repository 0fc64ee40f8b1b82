//! The value of each part of an expression, with the cause of those that decide it.

use stakeout_ai::expression::{Arithmetic, Comparison, Op};
use stakeout_ai::perception::Sensor;
use stakeout_ai::{Time, Value};

use super::nearness::is_quantified;
use super::past::Topic;
use super::{Witness, indented};
use crate::judge::asker::Asker;
use crate::judge::wording::{apart, number};
use crate::scenario::expect::{
    Condition, Group, Happening, Property, Quantifier, Subexpression, Term, Total,
};
use crate::text::{Point, counted};

const MOST_LINES: usize = 24;

/// Why the part has its value. The value itself is for the caller to give.
pub(super) fn explain(
    witness: Witness<'_>,
    condition: &Condition,
    part: &Subexpression,
) -> Vec<String> {
    let mut lines = Parts { witness, condition, is_high: None }.inside(part);
    if lines.len() > MOST_LINES {
        let more = lines.drain(MOST_LINES - 1..).count();
        lines.push(format!("… and {}", counted(more, "more line")));
    }
    lines
}

#[derive(Clone, Copy)]
struct Parts<'a> {
    witness: Witness<'a>,
    condition: &'a Condition,
    /// Inside a side of a comparison: whether it is by being so high that this decides it.
    is_high: Option<bool>,
}

impl Parts<'_> {
    /// What a part's value comes from.
    fn inside(self, part: &Subexpression) -> Vec<String> {
        let scene = self.witness.scene;
        match &part.op {
            Op::And | Op::Or => {
                let holds = part.holds(&scene);
                let (deciding, others): (Vec<_>, Vec<_>) =
                    part.operands.iter().partition(|operand| operand.holds(&scene) == holds);
                let others = others.into_iter().map(|operand| self.heading(operand, None));
                deciding
                    .into_iter()
                    .take(MOST_LINES)
                    .flat_map(|it| self.with_cause(it, None))
                    .chain(others)
                    .collect()
            }
            Op::Compare(comparison) => self.sides(*comparison, part),
            Op::Term(Term::Quantified(Quantifier::Min | Quantifier::Max, group, _)) => {
                let (value, whole) = (&part.operands[0], part.evaluate(&scene));
                let is_it = |it: &usize| value.evaluate(&scene.with(Some(*it))) == whole;
                let witness =
                    scene.members(group).find(is_it).map(|it| self.witness.with(Some(it)));
                witness
                    .map_or(Vec::new(), |witness| Self { witness, ..self }.with_cause(value, None))
            }
            Op::Term(Term::Quantified(quantifier, group, _)) => {
                self.members(*quantifier, group, part)
            }
            Op::Term(Term::Changed(_, slot)) => match scene.memory.readings(*slot, scene.it()) {
                Some([was, is]) if was != is => {
                    let [was, is] = scene.contrast(was, is);
                    let changed = [format!("it went from {was} to {is}")];
                    changed.into_iter().chain(self.inside(&part.operands[0])).collect()
                }
                _ => self.with_cause(&part.operands[0], None),
            },
            Op::Term(term) => self.cause(term, part),
            Op::Coordinate(_) if part.operands[0].point(&scene).is_some() => Vec::new(),
            Op::Negate => self.turned(true).with_cause(&part.operands[0], None),
            Op::Arithmetic(signs) => {
                let lowers = |sign| matches!(sign, &Arithmetic::Subtract | &Arithmetic::Divide);
                let turns = [false].into_iter().chain(signs.iter().map(lowers));
                let operands = part.operands.iter().zip(turns).take(MOST_LINES);
                operands.flat_map(|(it, turns)| self.turned(turns).with_cause(it, None)).collect()
            }
            _ => part
                .operands
                .iter()
                .take(MOST_LINES)
                .flat_map(|it| self.with_cause(it, None))
                .collect(),
        }
    }

    fn turned(self, turns: bool) -> Self {
        Self { is_high: self.is_high.map(|is_high| is_high != turns), ..self }
    }

    fn heading(self, part: &Subexpression, shown: Option<String>) -> String {
        let scene = self.witness.scene;
        let value = shown.unwrap_or_else(|| scene.show(part.evaluate(&scene)));
        format!("{} is {value}", scene.quote(self.condition, part))
    }

    /// A part's value and cause, unless its text says it all.
    fn with_cause(self, part: &Subexpression, shown: Option<String>) -> Vec<String> {
        let (scene, text) = (self.witness.scene, self.condition.text_of(part));
        let is_plain = match part.op {
            Op::Constant(Value::Point(_)) | Op::Point if text.starts_with('[') => {
                !text.contains(char::is_alphabetic)
            }
            Op::Constant(Value::Point(_)) => false,
            Op::Constant(_) | Op::Time(_) => !text.starts_with('$'),
            _ => false,
        };
        match part.op {
            Op::Not => self.with_cause(&part.operands[0], None),
            Op::Constant(Value::Actor(_)) | Op::Term(Term::It | Term::Other) => {
                scene.actor(part).map(|actor| self.whereabouts(actor)).into_iter().collect()
            }
            _ if is_plain => Vec::new(),
            _ => {
                [self.heading(part, shown)].into_iter().chain(indented(self.inside(part))).collect()
            }
        }
    }

    fn whereabouts(self, actor: usize) -> String {
        let scene = self.witness.scene;
        match scene.body(actor) {
            Some(body) => format!("{} is at {}", scene.name(actor), Point(body.position())),
            None => format!("{} does not exist", scene.name(actor)),
        }
    }

    fn sides(self, comparison: Comparison, part: &Subexpression) -> Vec<String> {
        let scene = self.witness.scene;
        let [left, right] = [0, 1].map(|side| &part.operands[side]);
        let values = [left, right].map(|side| side.evaluate(&scene));
        let shown = scene.contrast(values[0], values[1]);
        // An actor that is compared as itself needs no position.
        let is_named = |side: &Subexpression| {
            let as_actors =
                comparison.is_equality() && !values.iter().any(|it| matches!(it, Value::Point(_)));
            as_actors
                && matches!(
                    side.op,
                    Op::Constant(Value::Actor(_)) | Op::Term(Term::It | Term::Other)
                )
        };
        let is_high = left.number(&scene).zip(right.number(&scene)).map(|(left, right)| {
            let tips_upward = matches!(comparison, Comparison::AtMost | Comparison::Greater);
            left > right || (left == right && !tips_upward)
        });
        let sides = [(left, false), (right, true)].into_iter().zip(shown);
        let mut lines: Vec<_> = sides
            .filter(|((side, _), _)| !is_named(side))
            .flat_map(|((side, turns), shown)| {
                Self { is_high, ..self }.turned(turns).with_cause(side, Some(shown))
            })
            .collect();
        if let (Comparison::Near, Some(slack)) = (comparison, part.slack(&scene)) {
            let distance = match left.point(&scene).zip(right.point(&scene)) {
                Some((left, right)) => Some(left.distance(right)),
                None => left.number(&scene).zip(right.number(&scene)).map(|(a, b)| (a - b).abs()),
            };
            lines.extend(distance.map(|distance| {
                let [distance, allowed] = apart(distance, distance + slack, 4);
                format!("the two sides are {distance} apart, and {allowed} is allowed")
            }));
        }
        lines
    }

    fn members(self, quantifier: Quantifier, group: &Group, part: &Subexpression) -> Vec<String> {
        let (scene, test) = (self.witness.scene, &part.operands[0]);
        let (passing, failing): (Vec<_>, Vec<_>) =
            scene.members(group).partition(|&member| test.holds(&scene.with(Some(member))));
        let names: Vec<_> =
            passing.iter().take(4).map(|&member| scene.name(member).as_str()).collect();
        let names = match passing.len() {
            0 => String::new(),
            count => {
                format!(": {}{}", names.join(", "), if count > names.len() { ", …" } else { "" })
            }
        };
        let all = counted(passing.len() + failing.len(), "member");
        let summary =
            format!("it holds for {} of the {all} of `{}`{names}", passing.len(), group.name);
        let gap = |member: &&usize| self.witness.with(Some(**member)).gap(test, true);
        let example = match (quantifier, passing.first()) {
            (Quantifier::Any, Some(member)) => Some(member),
            (Quantifier::Count, Some(member)) if self.is_high == Some(true) => Some(member),
            _ if is_quantified(test) => failing.first(),
            _ => failing.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))),
        };
        let example = example.map(|&member| Self {
            witness: self.witness.with(Some(member)),
            is_high: None,
            ..self
        });
        [summary]
            .into_iter()
            .chain(example.into_iter().flat_map(|it| it.with_cause(test, None)))
            .collect()
    }

    fn cause(self, term: &Term, part: &Subexpression) -> Vec<String> {
        let (witness, scene, operands) = (self.witness, self.witness.scene, &part.operands);
        let each_operand =
            || operands.iter().flat_map(|operand| self.with_cause(operand, None)).collect();
        let ends = || operands[0].point(&scene).zip(operands[1].point(&scene));
        let lines = match *term {
            Term::Property(_) | Term::Event(_) => return self.about_actor(term, part),
            Term::LineOfSight => scene.sight_line(operands).map(|ray| witness.line(&ray)),
            Term::Reachable | Term::PathCost => {
                ends().map(|(from, to)| witness.way(scene.actor(&operands[0]), from, to))
            }
            Term::Clearance => operands[0].point(&scene).map(|point| witness.nearest_wall(point)),
            Term::Best(query) => Asker::new(scene, query, operands)
                .map(|asker| asker.report().to_string().lines().map(String::from).collect()),
            Term::Used(work) | Term::Total(Total::Used(work)) => {
                scene.limit(work).zip(scene.frame.runtime()).map(|(limit, runtime)| {
                    let deferred = runtime.meter().deferred(work);
                    vec![format!("the budget allows {limit} a tick, and {deferred} had to wait")]
                })
            }
            _ => None,
        };
        lines.unwrap_or_else(each_operand)
    }

    fn about_actor(self, term: &Term, part: &Subexpression) -> Vec<String> {
        let (scene, mut actors) = (self.witness.scene, Vec::new());
        let happened = term.is_event() && part.holds(&scene);
        for operand in &part.operands {
            match scene.actor(operand) {
                Some(actor) if scene.body(actor).is_some() || happened => actors.push(actor),
                Some(_)
                    if matches!(term, Term::Event(Happening::Heard(_))) && !actors.is_empty() =>
                {
                    actors.extend(scene.actor(operand));
                }
                _ => return self.with_cause(operand, None),
            }
        }
        let last = self.witness.past.last_time(part, scene.its()).filter(|_| !happened);
        let last = last.map(|tick| format!("it last happened at {}", scene.instant(tick)));
        let causes = self.witness.about(term, actors[0], actors.get(1).copied(), happened);
        last.into_iter().chain(causes).collect()
    }
}

impl Witness<'_> {
    fn about(self, term: &Term, actor: usize, other: Option<usize>, happened: bool) -> Vec<String> {
        use {Happening as H, Property as P};
        let (scene, sight) = (self.scene, Some(Sensor::SIGHT.into()));
        if let Some(lines) = self.as_reported(term, actor, other) {
            return lines;
        }
        match (term, other) {
            (Term::Property(P::Awareness), Some(other)) => {
                let sensors = &scene.scenario().actors[actor].kind.profile.sensors;
                let fills = |it: &Sensor| it.name != Sensor::SIGHT && it.notice != Time::ZERO;
                self.sensing(actor, other, sight.filter(|_| !sensors.iter().any(fills)))
            }
            (Term::Property(P::Sees | P::SeesNow), Some(other)) => {
                self.sensing(actor, other, sight)
            }
            (&Term::Property(P::Senses(sense)), Some(other)) => {
                self.sensing(actor, other, Some(sense))
            }
            (Term::Event(H::Lost(_)), Some(other)) if happened => {
                self.recalled(actor, Topic::Lost(other))
            }
            (Term::Event(H::Forgot(_)), Some(other)) if happened => {
                self.recalled(actor, Topic::Forgot(other))
            }
            (&Term::Event(H::Noticed(sense) | H::Lost(sense)), Some(other)) => {
                self.sensing(actor, other, sense)
            }
            (&Term::Event(H::Heard(noise)), source) => self.noise(actor, noise, source),
            (&(Term::Property(P::Knows(sense)) | Term::Event(H::Forgot(sense))), Some(other)) => {
                self.memory(actor, other, sense)
            }
            (Term::Property(P::LastKnown | P::Age), Some(other)) => self.memory(actor, other, None),
            (Term::Property(P::Target | P::Tracks), _) => self.tracks(actor),
            (&Term::Property(P::Score(option)), _) => self.scores(actor, option),
            (Term::Property(P::State | P::TimeInState | P::Active(_)), _) => self.decisions(actor),
            (Term::Event(H::Entered(_) | H::Left(_) | H::Transitioned | H::Started(_)), _) => {
                self.decisions(actor)
            }
            (&Term::Property(P::Fact(fact)), _) => self.origin(actor, fact),
            (&Term::Property(P::Holds(token)), _) => {
                [vec![super::squads::token(scene, actor, token)], self.decisions(actor)].concat()
            }
            (Term::Property(P::LastFailure), _) => self.last_failure(actor),
            (Term::Event(H::Failed(_)), _) if happened => self.failure(actor),
            (&Term::Event(H::Done(task) | H::Cancelled(task) | H::Failed(task)), _) => {
                self.task(actor, task)
            }
            (Term::Property(P::RouteLength | P::RouteEnd | P::RouteCrosses(_) | P::Plans), _)
            | (Term::Event(H::Planned | H::Arrived), _) => self.journey(actor),
            (&Term::Property(P::Inside(region)), _) => {
                Vec::from_iter(scene.body(actor).map(|body| {
                    let ((name, shape), here) =
                        (&scene.scenario().regions[region], body.position());
                    match shape.distance(here) {
                        0.0 => format!("{} is at {}", scene.name(actor), Point(here)),
                        metres => format!(
                            "{} is at {}, {} m outside `{name}`",
                            scene.name(actor),
                            Point(here),
                            number(metres)
                        ),
                    }
                }))
            }
            _ => Vec::new(),
        }
    }
}
