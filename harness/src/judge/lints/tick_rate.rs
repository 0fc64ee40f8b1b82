use stakeout_ai::brain::{Decision, Role};
use stakeout_ai::{EventKind, Rate};

use super::*;
use crate::driver::Driver;
use crate::scenario::Trigger;

pub(super) const LINT: Lint = (
    key!(
        tick_rate = NOTHING,
        "Something takes a number of ticks, and so depends on the tick rate."
    ),
    || Box::<TickRate>::default(),
);

/// Fewer ticks than this are a reaction, and no timer.
const LEAST: Tick = 8;
/// By this and a quarter of the time so far, a step may come sooner or later at another rate.
const DRIFT: Time = Time::millis(500);
/// The steps of each actor that are compared.
const MOST_STEPS: usize = 256;

/// By actor: each state that it entered and each game task or noise that it started, and when.
#[derive(Clone, Default)]
struct TickRate(Vec<Vec<(Name, Tick)>>);

impl TickRate {
    fn note(&mut self, frame: &dyn Frame) {
        self.0.resize_with(frame.scenario().actors.len(), Vec::new);
        for event in frame.events() {
            let name = match event.kind {
                EventKind::Decision(Decision::Entered(entry)) => entry.state,
                EventKind::Decision(Decision::Started(it))
                    if matches!(it.role, Role::Call | Role::Name) || it.name == "noise" =>
                {
                    it.name
                }
                EventKind::Reported(name) => name,
                _ => continue,
            };
            let steps = &mut self.0[event.actor.slot()];
            steps.extend((steps.len() < MOST_STEPS).then_some((name, frame.tick())));
        }
    }

    /// The steps of the same run at so many times the rate, until each actor has taken as many.
    fn at(&self, scenario: &Scenario, times: u32, launcher: &dyn Launcher) -> Option<Self> {
        let mut faster = scenario.for_another_run()?;
        let scale = |tick: &mut Tick| *tick = tick.saturating_mul(times.into());
        faster.rate = Rate::new(scenario.rate.hertz() * times).ok()?;
        scale(&mut faster.duration);
        faster.tasks.iter_mut().flat_map(|task| &mut task.takes).for_each(scale);
        for entry in &mut faster.script {
            let at = if let Trigger::At(at) = &mut entry.trigger { Some(at) } else { None };
            at.into_iter()
                .chain([&mut entry.after, &mut entry.until])
                .chain(&mut entry.every)
                .for_each(scale);
        }
        let faster = launcher.settle(&faster);
        let (mut steps, mut driver) = (Self::default(), Driver::new(&faster, launcher).ok()?);
        while let Some(frame) = driver.step().ok()? {
            steps.note(frame);
            if steps.0.iter().zip(&self.0).all(|(theirs, ours)| theirs.len() >= ours.len()) {
                break;
            }
            driver.pass_lull(|| Tick::MAX);
        }
        Some(steps)
    }

    /// For each run, the tick of one step and the ticks to a later one, if the other run has taken the
    /// same steps so far.
    fn ticks(
        &self,
        other: &Self,
        actor: usize,
        [first, last]: [usize; 2],
    ) -> Option<[[Tick; 2]; 2]> {
        let [ours, theirs] = [self.0.get(actor)?.get(..=last)?, other.0.get(actor)?.get(..=last)?];
        let is_alike = ours.iter().zip(theirs).all(|(a, b)| a.0 == b.0);
        is_alike
            .then(|| [ours, theirs].map(|steps| [steps[first].1, steps[last].1 - steps[first].1]))
    }
}

impl Detector for TickRate {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        self.note(view.frame);
        None
    }

    /// A span that is as many ticks long at twice the rate may be chance, so it must be at a far
    /// higher rate too, where any part of it that is measured in time shows.
    fn experiment(&mut self, view: View<'_>, launcher: &dyn Launcher) -> Option<Finding> {
        let scenario = view.frame.scenario();
        // A budget is for a tick, so a faster run has more of it.
        let is_budgeted = scenario.origin.is_runtime() && scenario.budget != Budget::default()
            || scenario.actions().any(|action| action.key == "budget");
        (!is_budgeted && self.0.iter().any(|steps| steps.len() > 1)).then_some(())?;
        let hertz = scenario.rate.hertz();
        let most = (3..=8).rfind(|times| Rate::new(hertz * times).is_ok())?;
        let (twice, fastest) = (self.at(scenario, 2, launcher)?, std::cell::OnceCell::new());
        let is_fixed = |other: &Self, times: Tick, actor, span| {
            self.ticks(other, actor, span).is_some_and(|[[start, a], [other_start, b]]| {
                // Runs that have gone their own ways may take steps of the same names by chance.
                let is_in_step =
                    start.abs_diff(other_start / times) <= view.ticks(DRIFT) + start / 4;
                // A span that ends at the same time at each rate was ended by something else, such as the script.
                let ends_sooner = (other_start + b) / times + 1 < start + a;
                is_in_step && ends_sooner && a >= LEAST && a.abs_diff(b) <= 1
            })
        };
        view.suspects().find_map(|body| {
            let (actor, steps) = (body.id.slot(), self.0.get(body.id.slot())?);
            // One step, or a stretch of one and the same that comes in every tick.
            let is_a_burst = |first: usize| {
                steps[first..].iter().take(LEAST as usize + 1).all(|it| it.0 == steps[first].0)
            };
            let spans = (0..steps.len()).flat_map(|it| {
                [Some([it, it + 1]), is_a_burst(it).then_some([it, it + LEAST as usize])]
            });
            let [first, last] = spans.flatten().find(|&span| {
                is_fixed(&twice, 2, actor, span)
                    && fastest
                        .get_or_init(|| self.at(scenario, most, launcher))
                        .as_ref()
                        .is_some_and(|it| is_fixed(it, most.into(), actor, span))
            })?;
            let ((from, start), (to, end)) = (steps[first], steps[last]);
            let name = view.name(body.id);
            let what = if last == first + 1 {
                format!("goes from `{from}` to `{to}`")
            } else {
                format!("repeats `{from}`")
            };
            let message =
                format!("{name} {what} twice as fast on a machine that ticks twice as often");
            let note = format!(
                "it takes {} ticks at {hertz}, {} and {} ticks a second; count time, and not ticks",
                end - start,
                2 * hertz,
                most * hertz
            );
            Some(Finding { tick: Some(end), ..Finding::about(body.id, message) }.noting([note]))
        })
    }
}
