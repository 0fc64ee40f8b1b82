//! What to say of an expectation that did not hold.

use stakeout_ai::{Name, Tick};

use super::blanks::{Blanks, Need};
use super::explain::{Inquiry, Question};
use super::progress::{LISTED, Progress, Response, Tally};
use super::routes::Search;
use super::window::Gate;
use super::wording::{Clause, often};
use super::{Failure, FailureKind, Scene};
use crate::scenario::expect::{Condition, Expectation, Form, Limits, Moment};
use crate::text::{Point, counted};

/// A failure whose cause is still to be found.
#[derive(Clone)]
pub(super) struct Miss<'s> {
    pub(super) failure: Failure,
    pub(super) inquiry: Option<Inquiry<'s>>,
}

impl From<Failure> for Miss<'_> {
    fn from(failure: Failure) -> Self {
        Self { failure, inquiry: None }
    }
}

impl<'s> Miss<'s> {
    pub(super) fn untested(expectation: &Expectation, message: impl Into<String>) -> Self {
        let (place, message) = (expectation.place.clone(), message.into());
        let (notes, help) = Default::default();
        Failure { kind: FailureKind::Untested, place, tick: None, message, notes, help }.into()
    }

    pub(super) fn broken(expectation: &Expectation, tick: Tick, message: String) -> Self {
        let mut miss = Self::untested(expectation, message);
        (miss.failure.kind, miss.failure.tick) = (FailureKind::Broken, Some(tick));
        miss
    }

    pub(super) fn noting(mut self, note: impl Into<Option<String>>) -> Self {
        self.failure.notes.extend(note.into());
        self
    }

    pub(super) fn asking(
        self,
        condition: &'s Condition,
        scene: Scene<'_>,
        question: Question,
    ) -> Self {
        let inquiry = Inquiry { condition, part: condition.root(), it: scene.its(), question };
        Self { inquiry: Some(inquiry), ..self }
    }
}

pub(super) fn never_opened<'s>(expectation: &'s Expectation, scene: Scene<'_>) -> Miss<'s> {
    let Some(Moment::When(from)) = &expectation.window.from else {
        let cause = match expectation.window.from {
            Some(Moment::At(from)) if from > scene.scenario().duration => "the log ends",
            _ => "`until` comes",
        };
        return Miss::untested(
            expectation,
            format!("the window never opened: {cause} before `from`"),
        );
    };
    let last = Gate::default().limit(&expectation.window).min(scene.scenario().duration);
    let message = format!("the window never opened: {}", Clause::of(from, scene).never());
    Miss::untested(expectation, message + &scene.during([0, last])).asking(
        from,
        scene,
        Question::Nearest([0, last]),
    )
}

/// Judges what a check kept, over the ticks of its window.
pub(super) struct Verdict<'s, 'a> {
    pub(super) expectation: &'s Expectation,
    pub(super) scene: Scene<'a>,
    pub(super) ticks: [Tick; 2],
}

impl<'s> Verdict<'s, '_> {
    pub(super) fn of(&self, progress: &Progress) -> Option<Miss<'s>> {
        match (progress, &self.expectation.form) {
            (Progress::Decided(decided), _) => self.decided(*decided),
            (Progress::Whenever(response), Form::Whenever { cause, then, within }) => {
                self.whenever(response, cause, then, *within)
            }
            (Progress::InOrder(sequence), Form::InOrder(steps)) => {
                self.in_order(&sequence.matched, steps)
            }
            (Progress::Count(tally), Form::Count(condition, limits)) => {
                self.count(tally, condition, limits)
            }
            (Progress::Unchanged { first, change }, Form::Unchanged(value, _)) => {
                let (scene, first, (tick, then)) = (self.scene, (*first)?, (*change)?);
                let (text, [first, then]) =
                    (scene.quote(value, value.root()), scene.contrast(first, then));
                let message =
                    format!("{text} changed from {first} to {then} at {}", scene.instant(tick));
                Some(self.broken(tick, message).asking(value, scene, Question::At(tick)))
            }
            (Progress::States(entered), Form::States(actors)) => (entered.iter().zip(actors))
                .find_map(|(entered, (actor, wanted))| self.states(entered, actor, wanted)),
            (Progress::Route(searches), Form::Route(actors)) => (searches.iter().zip(actors))
                .find_map(|(search, (actor, _))| self.route(search, actor)),
            _ => None,
        }
    }

    pub(super) fn blank(&self, blanks: &Blanks<'s>, left: &[usize]) -> Option<Miss<'s>> {
        let blank = &blanks.0[*left.first()?];
        let scene = if blank.is_quantified() { self.scene.with(None) } else { self.scene };
        let (text, during) =
            (scene.quote(blank.condition, blank.operand), scene.during(self.ticks));
        if let Need::Member(group) = blank.need {
            let name = group.name;
            let message = format!("nobody was ever in `{name}`{during}, so {text} proves nothing");
            let mut miss = Miss::untested(self.expectation, message);
            let check = if group.changes { "each `set` of `groups`" } else { "its `count`" };
            miss.failure.help = Some(format!(
                "check {check}; to ask how many are in it, write `count({name}, true)`"
            ));
            return Some(miss);
        }
        let message = format!("{text} never had a value{during}, so comparing it proves nothing");
        let question = Question::At(self.ticks[1]);
        let inquiry =
            Inquiry { condition: blank.condition, part: blank.operand, it: scene.its(), question };
        let inquiry = Some(inquiry).filter(|_| !blank.is_quantified());
        Some(Miss { inquiry, ..Miss::untested(self.expectation, message) })
    }

    fn broken(&self, tick: Tick, message: String) -> Miss<'s> {
        Miss::broken(self.expectation, tick, message)
    }

    fn clause(&self, condition: &Condition) -> Clause {
        Clause::of(condition, self.scene)
    }

    /// It held, or did not, when it should not have.
    fn wrong_at(&self, condition: &'s Condition, tick: Tick, held: bool, rest: &str) -> Miss<'s> {
        let (clause, at) = (self.clause(condition).was(held), self.scene.instant(tick));
        self.broken(tick, format!("{clause} at {at}{rest}")).asking(
            condition,
            self.scene,
            Question::At(tick),
        )
    }

    fn never_held(&self, condition: &'s Condition, ticks: [Tick; 2]) -> Miss<'s> {
        self.broken(ticks[1], self.clause(condition).never() + &self.scene.during(ticks)).asking(
            condition,
            self.scene,
            Question::Nearest(ticks),
        )
    }

    fn decided(&self, decided: Option<(Tick, bool)>) -> Option<Miss<'s>> {
        let scene = self.scene;
        match (&self.expectation.form, decided) {
            (Form::That(_, Some(at)), None) => {
                let (at, window) = (scene.instant(*at), scene.between(self.ticks));
                let message = format!("{at} is outside the window, which was open {window}");
                Some(Miss::untested(self.expectation, message))
            }
            (Form::That(condition, _) | Form::Always(condition), Some((tick, false))) => {
                Some(self.wrong_at(condition, tick, false, ""))
            }
            (Form::Never(condition), Some((tick, _))) => {
                Some(self.wrong_at(condition, tick, true, ""))
            }
            (Form::Eventually(condition) | Form::First(condition, _), None) => {
                Some(self.never_held(condition, self.ticks))
            }
            (&Form::First(ref condition, [earliest, latest]), Some((tick, _))) => {
                let (off, side) = match tick {
                    _ if tick < earliest => (earliest - tick, "early"),
                    _ if tick > latest => (tick - latest, "late"),
                    _ => return None,
                };
                let (off, due) = (counted(off, "tick"), scene.between([earliest, latest]));
                let miss = self.wrong_at(condition, tick, true, &format!(", {off} too {side}"));
                let miss = miss.noting(format!("the first time was expected {due}"));
                Some(match tick > latest {
                    true => miss.asking(condition, scene, Question::Nearest([earliest, latest])),
                    false => miss,
                })
            }
            _ => None,
        }
    }

    fn whenever(
        &self,
        response: &Response,
        cause: &'s Condition,
        then: &'s Condition,
        within: Tick,
    ) -> Option<Miss<'s>> {
        let scene = self.scene;
        if !response.occurred {
            let (never, during) = (self.clause(cause).never_occurred(), scene.during(self.ticks));
            let miss = Miss::untested(
                self.expectation,
                format!("{never}{during}, so `then` was never tested"),
            );
            return Some(miss.asking(cause, scene, Question::Nearest(self.ticks)));
        }
        let since = response.waiting?;
        let (deadline, end) = (since.saturating_add(within), scene.scenario().duration);
        // Play may stop at any moment.
        if deadline > end && response.answered && scene.scenario().origin.is_log() {
            return None;
        }
        let answer = self.clause(then).was(false);
        let rest = match within {
            0 => format!("{answer} in that tick"),
            _ if deadline > end => format!("{answer} before the run ended"),
            _ => format!("{answer} within {}", scene.span(within)),
        };
        let message =
            format!("{} at {}, but {rest}", self.clause(cause).was(true), scene.instant(since));
        let cut_short = (deadline > end)
            .then(|| format!("the run ends {} before the deadline", scene.span(deadline - end)));
        let ticks = [since, deadline.min(end)];
        let mut miss = self.broken(ticks[1], message).noting(cut_short);
        if deadline > end {
            miss.failure.kind = FailureKind::CutShort;
        }
        Some(miss.asking(then, scene, Question::Nearest(ticks)))
    }

    fn in_order(&self, matched: &[Tick], steps: &'s [Condition]) -> Option<Miss<'s>> {
        let (scene, step) = (self.scene, steps.get(matched.len())?);
        let ticks = [matched.last().copied().unwrap_or(self.ticks[0]), self.ticks[1]];
        let is_repeat = steps
            .iter()
            .zip(matched)
            .any(|(earlier, &tick)| tick == ticks[0] && earlier.root().means_the_same(step.root()));
        let (never, again) =
            (self.clause(step).never_occurred(), if is_repeat { " again" } else { "" });
        let message = format!("step {} of {}: {never}{again}", matched.len() + 1, steps.len());
        let mut miss = self.broken(ticks[1], message + &scene.during(ticks));
        let done = steps.iter().zip(matched).enumerate().skip(matched.len().saturating_sub(LISTED));
        for (index, (step, &tick)) in done {
            let (clause, at) = (self.clause(step).was(true), scene.instant(tick));
            miss = miss.noting(format!("step {}: {clause} at {at}", index + 1));
        }
        let searched = [(ticks[0] + Tick::from(is_repeat)).min(ticks[1]), ticks[1]];
        Some(miss.asking(step, scene, Question::Nearest(searched)))
    }

    fn count(&self, tally: &Tally, condition: &'s Condition, limits: &Limits) -> Option<Miss<'s>> {
        let scene = self.scene;
        if tally.excess.is_none() && tally.count >= limits.at_least {
            return None;
        }
        let (count, span, ticks) = match (tally.excess, limits.per) {
            (Some(_), Some(per)) => {
                let ticks: Vec<_> = tally.recent.iter().copied().take(LISTED).collect();
                (tally.recent.len() as u64, format!(" in less than {}", scene.span(per)), ticks)
            }
            _ => (tally.count, scene.during(self.ticks), tally.first.clone()),
        };
        let wanted = match (tally.excess, limits.at_most) {
            (_, Some(most)) if most == limits.at_least => format!("exactly {}", often(most)),
            (Some(_), Some(most)) => format!("at most {}", often(most)),
            _ => format!("at least {}", often(limits.at_least)),
        };
        let message =
            format!("{}{span}; expected {wanted}", self.clause(condition).occurred(count));
        let more = if count > ticks.len() as u64 { ", …" } else { "" };
        let times: Vec<_> = ticks.iter().map(|&tick| scene.time(tick)).collect();
        let times = (count > 0).then(|| format!("that was at {}{more}", times.join(", ")));
        let miss = self.broken(tally.excess.unwrap_or(self.ticks[1]), message).noting(times);
        Some(match (tally.excess, count) {
            (Some(tick), _) => miss.asking(condition, scene, Question::At(tick)),
            (None, 0) => miss.asking(condition, scene, Question::Nearest(self.ticks)),
            (None, _) => miss.asking(condition, scene, Question::At(self.ticks[1])),
        })
    }

    fn states(
        &self,
        entered: &[(Name, Tick)],
        actor: &'s Condition,
        wanted: &[Name],
    ) -> Option<Miss<'s>> {
        let (scene, who) = (self.scene, self.scene.subject(actor, actor.root()));
        let right = entered.iter().zip(wanted).take_while(|((a, _), b)| a == *b).count();
        let (tick, message) = match (entered.get(right), wanted.get(right)) {
            (None, None) => return None,
            (Some(&(state, tick)), due) => {
                let due =
                    due.map_or("no more states were".to_owned(), |due| format!("`{due}` was"));
                (
                    tick,
                    format!(
                        "{who} entered `{state}` at {}, where {due} expected",
                        scene.instant(tick)
                    ),
                )
            }
            (None, Some(due)) => {
                let after =
                    entered.last().map_or(String::new(), |(last, _)| format!(" after `{last}`"));
                (self.ticks[1], format!("{who} never entered `{due}`{after}"))
            }
        };
        let list =
            |items: Vec<String>| if items.is_empty() { "none".into() } else { items.join(", ") };
        let more = if entered.len() == wanted.len() + LISTED { ", …" } else { "" };
        let entered =
            entered.iter().map(|&(state, tick)| format!("{state} ({})", scene.time(tick)));
        let miss = self
            .broken(tick, message)
            .noting(format!("expected: {}", list(wanted.iter().map(Name::to_string).collect())))
            .noting(format!("entered:  {}{more}", list(entered.collect())));
        Some(miss.asking(actor, scene, Question::State(tick)))
    }

    fn route(&self, search: &Search, actor: &'s Condition) -> Option<Miss<'s>> {
        let (scene, who) = (self.scene, self.scene.subject(actor, actor.root()));
        let Some(attempt) = &search.closest else {
            let message = format!("no route was planned for {who}{}", scene.during(self.ticks));
            let miss = self.broken(self.ticks[1], message);
            return Some(miss.asking(actor, scene, Question::Route(self.ticks[1])));
        };
        let list = |points: &[_]| {
            let shown = points.iter().take(attempt.right + LISTED).map(|&it| Point(it).to_string());
            let more = (points.len() > attempt.right + LISTED).then(|| "…".to_owned());
            shown.chain(more).collect::<Vec<_>>().join(", ")
        };
        let (at, point) = (scene.instant(attempt.tick), attempt.right + 1);
        let message = format!("the route planned for {who} at {at} differs from point {point} on");
        let others =
            (search.plans > 1).then(|| format!("it is the closest of {} planned", search.plans));
        let miss = self
            .broken(attempt.tick, message)
            .noting(format!("expected: {}", list(&attempt.wanted)))
            .noting(format!("planned:  {}", list(&attempt.corners)));
        (!search.found).then(|| miss.noting(others))
    }
}
