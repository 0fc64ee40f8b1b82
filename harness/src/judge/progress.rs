//! What each form keeps from tick to tick. What that comes to is in `check`.

use std::collections::VecDeque;

use stakeout_ai::{Name, Tick, Value};

use super::Scene;
use super::routes::Search;
use super::window::{Edge, Gate};
use crate::scenario::expect::{Condition, Expectation, Form, Limits, Moment};

/// How many occurrences, or states past those expected, are kept for a message.
pub(super) const LISTED: usize = 8;

/// How far one check has come.
#[derive(Clone)]
pub(super) enum Progress {
    /// The one tick that decides the form, and whether its expression held then.
    Decided(Option<(Tick, bool)>),
    Whenever(Response),
    InOrder(Sequence),
    Count(Box<Tally>),
    Unchanged {
        first: Option<Value>,
        change: Option<(Tick, Value)>,
    },
    /// For each actor, what it entered and when.
    States(Vec<Vec<(Name, Tick)>>),
    Route(Vec<Search>),
}

impl Progress {
    pub(super) fn new(form: &Form) -> Self {
        match form {
            Form::Whenever { cause, .. } => Self::Whenever(Response {
                edge: Edge::new(cause),
                occurred: false,
                answered: false,
                waiting: None,
            }),
            Form::InOrder(steps) => Self::InOrder(Sequence {
                steps: steps.iter().map(|step| (Edge::new(step), false)).collect(),
                matched: Vec::new(),
            }),
            Form::Count(condition, _) => Self::Count(Box::new(Tally {
                edge: Edge::new(condition),
                count: 0,
                first: Vec::new(),
                recent: VecDeque::new(),
                excess: None,
            })),
            Form::Unchanged(..) => Self::Unchanged { first: None, change: None },
            Form::States(actors) => Self::States(vec![Vec::new(); actors.len()]),
            Form::Route(actors) => Self::Route(vec![Search::default(); actors.len()]),
            _ => Self::Decided(None),
        }
    }

    /// Takes in a tick, inside the window or not, and says whether a later one could matter.
    #[inline(always)]
    pub(super) fn observe(
        &mut self,
        expectation: &Expectation,
        gate: &Gate,
        inside: bool,
        scene: Scene<'_>,
    ) -> bool {
        let now = scene.tick();
        let goes_on = match (self, &expectation.form) {
            (Self::Whenever(response), Form::Whenever { cause, then, within }) => {
                return response
                    .observe(cause, then, inside, scene)
                    .map_or(!gate.closed, |since| now < since.saturating_add(*within));
            }
            (Self::InOrder(sequence), Form::InOrder(steps)) => {
                sequence.observe(steps, inside, scene)
            }
            (Self::Count(tally), Form::Count(condition, limits)) => {
                if tally.edge.occurs(condition, scene) && inside {
                    tally.add(now, limits);
                }
                true
            }
            _ if !inside => true,
            (Self::Decided(decided), _) => decide(decided, expectation, gate, scene),
            (Self::Unchanged { first, change }, Form::Unchanged(value, tolerance)) => {
                let value = value.evaluate(&scene);
                let apart = difference(*first.get_or_insert(value), value, scene);
                *change = (apart > *tolerance).then_some((now, value));
                change.is_none()
            }
            (Self::States(entered), Form::States(actors)) => {
                for (entered, (actor, wanted)) in entered.iter_mut().zip(actors) {
                    let states =
                        scene.actor(actor.root()).into_iter().flat_map(|it| scene.entered(it));
                    let room = wanted.len() + LISTED - entered.len();
                    entered.extend(states.take(room).map(|state| (state, now)));
                }
                true
            }
            (Self::Route(searches), Form::Route(actors)) => {
                for (search, (actor, points)) in searches.iter_mut().zip(actors) {
                    search.observe(actor, points, scene);
                }
                searches.iter().any(|search| !search.found)
            }
            _ => false,
        };
        goes_on && !gate.closed
    }
}

/// Takes in a tick of the window, and says whether a later one could matter.
#[inline]
fn decide(
    decided: &mut Option<(Tick, bool)>,
    expectation: &Expectation,
    gate: &Gate,
    scene: Scene<'_>,
) -> bool {
    let now = scene.tick();
    let (condition, sought) = match &expectation.form {
        Form::Always(condition) => (condition, false),
        Form::Never(condition) | Form::Eventually(condition) | Form::First(condition, _) => {
            (condition, true)
        }
        Form::That(condition, at) => {
            let last = gate.limit(&expectation.window).min(scene.scenario().duration);
            let may_be_last = matches!(expectation.window.until, Some(Moment::When(_)));
            if at.map_or(may_be_last || now == last, |at| now == at) {
                *decided = Some((now, condition.holds(&scene)));
            }
            return at.is_none_or(|at| now < at);
        }
        _ => return false,
    };
    *decided = (condition.holds(&scene) == sought).then_some((now, sought));
    decided.is_none()
}

/// How far apart two values are, in metres or seconds: infinitely, if that can't be measured.
pub(super) fn difference(one: Value, other: Value, scene: Scene<'_>) -> f64 {
    match (one, other) {
        _ if one == other => 0.0,
        (Value::Number(one), Value::Number(other)) => (one - other).abs(),
        (Value::Time(one), Value::Time(other)) => {
            (one - other).abs() / f64::from(scene.scenario().rate.hertz())
        }
        (Value::Point(one), Value::Point(other)) => one.distance(other),
        _ => f64::INFINITY,
    }
}

/// The state of a `whenever`.
#[derive(Clone)]
pub(super) struct Response {
    edge: Edge,
    pub(super) occurred: bool,
    pub(super) answered: bool,
    /// The oldest occurrence with no answer yet. An answer to it answers all later ones too.
    pub(super) waiting: Option<Tick>,
}

impl Response {
    fn observe(
        &mut self,
        cause: &Condition,
        then: &Condition,
        inside: bool,
        scene: Scene<'_>,
    ) -> Option<Tick> {
        if self.edge.occurs(cause, scene) && inside {
            self.occurred = true;
            self.waiting.get_or_insert(scene.tick());
        }
        self.answered |= self.waiting.take_if(|_| then.holds(&scene)).is_some();
        self.waiting
    }
}

/// The state of an `in_order`.
#[derive(Clone)]
pub(super) struct Sequence {
    /// For each step, whether it occurs in this tick.
    steps: Vec<(Edge, bool)>,
    /// When each step so far occurred.
    pub(super) matched: Vec<Tick>,
}

impl Sequence {
    fn observe(&mut self, steps: &[Condition], inside: bool, scene: Scene<'_>) -> bool {
        let start = self.matched.len();
        for ((edge, occurs), step) in self.steps.iter_mut().zip(steps).skip(start) {
            *occurs = edge.occurs(step, scene) && inside;
        }
        for (index, step) in steps.iter().enumerate().skip(start) {
            let is_repeat = |earlier: &Condition| earlier.root().means_the_same(step.root());
            if !self.steps[index].1 || steps[start..index].iter().any(is_repeat) {
                break;
            }
            self.matched.push(scene.tick());
        }
        self.matched.len() < steps.len()
    }
}

/// The state of a `count`.
#[derive(Clone)]
pub(super) struct Tally {
    edge: Edge,
    pub(super) count: u64,
    /// The first few occurrences.
    pub(super) first: Vec<Tick>,
    /// Those less than `per` ago, until there is one too many.
    pub(super) recent: VecDeque<Tick>,
    /// The first occurrence that was one too many.
    pub(super) excess: Option<Tick>,
}

impl Tally {
    fn add(&mut self, now: Tick, limits: &Limits) {
        self.count += 1;
        if self.first.len() < LISTED {
            self.first.push(now);
        }
        if self.excess.is_some() {
            return;
        }
        let counted = limits.per.map_or(self.count, |per| {
            self.recent.push_back(now);
            while self.recent.pop_front_if(|then| now - *then >= per).is_some() {}
            self.recent.len() as u64
        });
        self.excess = limits.at_most.is_some_and(|most| counted > most).then_some(now);
    }
}
