//! By how much an expectation passes. Nothing here runs unless a margin is asked for.

mod outline;
mod signed;

use std::collections::VecDeque;

use stakeout_ai::Tick;

pub(super) use self::signed::signed;
use super::explain::Question;
use super::progress::Progress;
use super::verdict::Miss;
use super::window::{Edge, Gate};
use super::wording::{Clause, apart, rounded};
use super::{FailureKind, Scene};
use super::{Its, pairs};
use crate::scenario::expect::{Condition, Expectation, Form, Margin, Moment};

/// Positions are `f32`, so an amount that is typed exactly may be short by this.
const ROUNDING: f64 = 1e-5;

/// A margin, and the tick that set it.
type Reading = (f64, Tick);

/// Measures one expectation for one member of its `each`.
#[derive(Clone)]
pub(super) struct Gauge<'s> {
    expectation: &'s Expectation,
    it: Its,
    gate: Gate,
    /// For a deadline: how far the entry has come, and whether it can go further.
    progress: (Progress, bool),
    cause: Option<Edge>,
    /// Each occurrence of a `whenever` whose deadline is still to come, with its best answer. Of
    /// those that have the same, the oldest stands for all, since it can fare no better.
    waiting: VecDeque<(Tick, Reading)>,
    amount: Option<Reading>,
    /// In ticks.
    spare: Option<Reading>,
    wants_amount: bool,
    /// Whether any term has had a size, and not just a truth.
    has_measured: bool,
}

fn keep_least(least: &mut Option<Reading>, new: Reading) {
    *least = least.filter(|old| old.0 <= new.0).or(Some(new));
}

impl<'s> Gauge<'s> {
    pub(super) fn new(expectation: &'s Expectation, it: Its, wants_all: bool) -> Self {
        let cause = match &expectation.form {
            Form::Whenever { cause, .. } => Some(Edge::new(cause)),
            _ => None,
        };
        let has_deadline =
            matches!(expectation.form, Form::Eventually(_) | Form::First(..) | Form::InOrder(_));
        Self {
            expectation,
            it,
            gate: Gate::default(),
            progress: (Progress::new(&expectation.form), has_deadline),
            cause,
            waiting: VecDeque::new(),
            amount: None,
            spare: None,
            wants_amount: wants_all || matches!(expectation.margin, Some(Margin::Amount(_))),
            has_measured: false,
        }
    }

    fn read(&mut self, condition: &Condition, scene: Scene<'_>) -> Reading {
        let value = match self.wants_amount {
            true => signed(scene, condition.root(), &mut self.has_measured),
            false => signed::truth(condition.holds(&scene)),
        };
        (value, scene.tick())
    }

    pub(super) fn observe(&mut self, scene: Scene<'_>) {
        let (scene, Expectation { form, window, .. }) = (scene.with(self.it), self.expectation);
        let (now, inside) = (scene.tick(), self.gate.admits(window, scene));
        if inside && pairs::is_spatial(self.expectation) {
            return self.weigh_pairs(scene);
        }
        let (progress, goes_on) = &mut self.progress;
        *goes_on = *goes_on && progress.observe(self.expectation, &self.gate, inside, scene);
        match form {
            Form::Whenever { cause, then, within } => {
                self.follow([cause, then], *within, inside, scene)
            }
            _ if !inside => {}
            Form::That(condition, at) if at.is_none_or(|at| at == now) => {
                self.amount = Some(self.read(condition, scene));
            }
            Form::Always(condition) | Form::Never(condition) => {
                let (value, _) = self.read(condition, scene);
                keep_least(
                    &mut self.amount,
                    (if matches!(form, Form::Never(_)) { -value } else { value }, now),
                );
            }
            Form::Eventually(condition) => {
                let new = self.read(condition, scene);
                self.amount = self.amount.filter(|old| old.0 >= new.0).or(Some(new));
            }
            _ => {}
        }
    }

    /// No tick before this can change it, if any can.
    pub(super) fn next_tick(&self, now: Tick) -> Option<Tick> {
        let Expectation { form, window, .. } = self.expectation;
        match *form {
            _ if self.gate.closed => (!self.waiting.is_empty()).then_some(now),
            _ if self.gate.ticks.is_none() => Some(Gate::eve(window)),
            Form::That(_, Some(at)) if now >= at => None,
            Form::That(_, Some(at)) if !matches!(window.until, Some(Moment::When(_))) => Some(at),
            _ => Some(now),
        }
    }

    /// Keeps the pair that has come nearest to breaking an entry about distance.
    fn weigh_pairs(&mut self, scene: Scene<'_>) {
        let form = &self.expectation.form;
        let is_due = !matches!(form, Form::That(_, Some(at)) if *at != scene.tick());
        let Some(its) = is_due.then(|| pairs::deciding(self.expectation, scene, true)).flatten()
        else {
            return;
        };
        let (value, now) = self.read(form.conditions()[0], scene.with(its));
        let value = if matches!(form, Form::Never(_)) { -value } else { value };
        if matches!(form, Form::That(..)) || self.amount.is_none_or(|least| value < least.0) {
            (self.amount, self.it) = (Some((value, now)), its);
        }
    }

    fn follow(
        &mut self,
        [cause, then]: [&Condition; 2],
        within: Tick,
        inside: bool,
        scene: Scene<'_>,
    ) {
        let now = scene.tick();
        if self.cause.as_mut().is_some_and(|edge| edge.occurs(cause, scene)) && inside {
            self.waiting.push_back((now, (f64::NEG_INFINITY, now)));
        }
        if self.waiting.is_empty() {
            return;
        }
        let (new, holds) = (self.read(then, scene), then.holds(&scene));
        // What does not hold is less than zero here, so that it never passes for an answer.
        let new = (if holds { new.0.max(0.0) } else { new.0.min(-f64::MIN_POSITIVE) }, now);
        let mut oldest = None;
        while let Some((since, best)) = self.waiting.pop_back_if(|(_, best)| best.0 < new.0) {
            if holds && best.0 < 0.0 {
                keep_least(&mut self.spare, (within.saturating_sub(now - since) as f64, now));
            }
            oldest = Some((since, new));
        }
        self.waiting.extend(oldest);
        let is_last = now == scene.scenario().duration;
        while let Some((_, best)) =
            self.waiting.pop_front_if(|(since, _)| is_last || now - *since >= within)
        {
            if best.0 >= 0.0 {
                keep_least(&mut self.amount, best);
            }
        }
    }

    /// The ticks by which it could have come later. A time that is given exactly has none.
    fn spare(&self) -> Option<Reading> {
        let last = self.gate.ticks?[1];
        let (spare, tick) = match (&self.progress.0, &self.expectation.form) {
            (_, Form::Whenever { within: 0, .. }) => return None,
            (&Progress::Decided(Some((tick, _))), &Form::First(_, [earliest, latest]))
                if earliest < latest =>
            {
                let early = if earliest > 0 { tick.saturating_sub(earliest) } else { Tick::MAX };
                (early.min(latest.saturating_sub(tick)), tick)
            }
            (&Progress::Decided(Some((tick, _))), Form::Eventually(_)) => (last - tick, tick),
            (Progress::InOrder(steps), _) => {
                steps.matched.last().map(|tick| (last - tick, *tick))?
            }
            _ => return self.spare,
        };
        Some((spare as f64, tick))
    }

    fn report(&self, margin: Margin, tick: Tick, scene: Scene<'_>) -> Option<Miss<'s>> {
        let (scene, form) = (scene.with(self.it), &self.expectation.form);
        let condition = *form.conditions().last()?;
        let (clause, at) = (Clause::of(condition, scene), scene.instant(tick));
        let size = match self.expectation.margin {
            Some(least) if least.number() > margin.number() => {
                apart(margin.number(), least.number(), 3)[0].clone()
            }
            _ => rounded(margin.number(), 3),
        };
        let message = match (margin, form) {
            (Margin::Spare(_), _) => {
                format!("{} at {at}, with {size} s to spare", clause.was(true))
            }
            (_, Form::Never(_)) => format!("{} at {at}, by a margin of {size}", clause.was(false)),
            _ => format!("{} at {at}, by a margin of {size}", clause.was(true)),
        };
        let mut miss = Miss::broken(self.expectation, tick, message).asking(
            condition,
            scene,
            Question::At(tick),
        );
        miss.failure.kind = FailureKind::Passed(margin);
        Some(miss)
    }
}

/// For an entry that holds: its least amount and its least time to spare, over all its members.
/// If one is under the entry's `margin`, that alone comes back, as a failure.
pub(super) fn conclude<'s>(gauges: &[Gauge<'s>], scene: Scene<'_>) -> Vec<Miss<'s>> {
    let least = |read: fn(&Gauge<'s>) -> Option<Reading>| {
        let all = gauges.iter().filter_map(|gauge| Some((gauge, read(gauge)?)));
        all.filter(|(_, it)| it.0.is_finite()).min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0))
    };
    let rate = scene.scenario().rate;
    let amount = least(|it| it.amount)
        .map(|(gauge, (size, tick))| (gauge, Margin::Amount(size.max(0.0) + 0.0), tick));
    let spare = least(Gauge::spare)
        .map(|(gauge, (size, tick))| (gauge, Margin::Spare(rate.seconds(size as Tick)), tick));
    let Some(Gauge { expectation, .. }) = gauges.first() else { return Vec::new() };
    let (asked, is_measured, unit) = match expectation.margin {
        Some(Margin::Amount(_)) => (amount, gauges.iter().any(|it| it.has_measured), ""),
        Some(Margin::Spare(_)) => (spare, spare.is_some(), " s"),
        None => (None, true, ""),
    };
    if !is_measured {
        let mut miss = Miss::untested(expectation, "nothing in this entry has a margin to measure");
        let help = match unit {
            "" => {
                "a number needs `<`, `>`, `~=` or `inside`, or a `sees` or `heard` that moving could change; for a deadline, write a time"
            }
            _ => "a time needs a span: `between` for `first`, or `within` for `whenever`",
        };
        miss.failure.help = Some(help.to_owned());
        return vec![miss];
    }
    let wanted = expectation.margin.map_or(0.0, Margin::number);
    if let Some((gauge, margin, tick)) = asked.filter(|(_, it, _)| it.number() + ROUNDING < wanted)
    {
        let mut miss = gauge.report(margin, tick, scene);
        if let Some(Miss { failure, .. }) = &mut miss {
            failure.kind = FailureKind::Broken;
            failure.message += &format!("; its `margin` asks for {}{unit}", rounded(wanted, 6));
        }
        return Vec::from_iter(miss);
    }
    amount
        .into_iter()
        .chain(spare)
        .filter_map(|(gauge, margin, tick)| gauge.report(margin, tick, scene))
        .collect()
}
