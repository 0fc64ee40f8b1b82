//! Why an expression has its value, in the game's terms.
//!
//! A run is the same every time, so nothing is kept for explanations while it is judged. When one
//! is wanted the scenario runs again: once to find the nearest miss, and once to look at that tick.
//! All that is said comes from the runtime's own events and its own explanations.

mod brain;
mod commentary;
mod conditions;
mod nearness;
mod noises;
mod obstacle;
mod parts;
mod past;
mod plans;
mod reported;
mod route;
mod scores;
mod senses;
mod squads;
mod tracks;

use stakeout_ai::Tick;

pub(super) use self::brain::cause_of_entry;
pub(crate) use self::commentary::{Comment, comment, points_of};
pub(super) use self::nearness::{is_quantified, squeezed};
pub(super) use self::noises::{is_noise, tests_of};
use self::past::Past;
pub(super) use self::route::obstacle;
pub(super) use self::senses::looks;
use super::abilities::Lack;
use super::agenda::Agenda;
use super::playback::Playback;
use super::verdict::Miss;
use super::{FailureKind, Its, MOST_LISTED, Scene, unreported};
use crate::driver::Launcher;
use crate::scenario::Scenario;
use crate::scenario::expect::{Condition, Subexpression};

/// Something to find out about a failure.
#[derive(Clone, Copy)]
pub(super) struct Inquiry<'s> {
    pub(super) condition: &'s Condition,
    pub(super) part: &'s Subexpression,
    pub(super) it: Its,
    pub(super) question: Question,
}

#[derive(Clone, Copy)]
pub(super) enum Question {
    /// Why it has its value in that tick.
    At(Tick),
    /// When, in those ticks, it came nearest to holding, and what kept it from that.
    Nearest([Tick; 2]),
    /// Why the actor that it stands for is in its state.
    State(Tick),
    /// How that actor's route stands.
    Route(Tick),
}

/// A tick to explain, and what has led up to it.
#[derive(Clone, Copy)]
struct Witness<'a> {
    scene: Scene<'a>,
    past: &'a Past<'a>,
}

/// The value of an expression in one tick, and then its cause, a line each. `None` if the run does
/// not get that far.
pub(crate) fn why(
    scenario: &Scenario,
    launcher: &dyn Launcher,
    condition: &Condition,
    tick: Tick,
) -> Option<Vec<String>> {
    let inquiry = Inquiry {
        condition,
        part: condition.root(),
        it: Its::default(),
        question: Question::At(tick),
    };
    // What a game never reports is known only at its end.
    let last = if scenario.origin.is_runtime() { tick } else { scenario.duration };
    let (mut answer, mut lack) = (None, None);
    replay(scenario, launcher, &[inquiry], last, |witness| {
        let scene = witness.scene;
        if scene.tick() == tick {
            let (text, value) = (scene.quote(condition, inquiry.part), condition.evaluate(&scene));
            let heading = format!("{text} is {} at {}", scene.show(value), scene.instant(tick));
            answer = Some([vec![heading], inquiry.answer(witness)].concat());
        }
        if scene.tick() == last {
            lack = unreported::in_trigger(scene.frame, condition, &[]);
        }
    });
    let lack = lack.map(|Lack { cause, fix }| format!("that says little, since {cause}; {fix}"));
    Some(answer?.into_iter().chain(lack).collect())
}

/// How near a condition is to the wanted value, by this tick alone.
pub(super) fn gap(scene: Scene<'_>, condition: &Condition, wanted: bool) -> f64 {
    Witness { scene, past: &Past::new(&[]) }.gap(condition.root(), wanted)
}

/// Adds its cause to each failure, and to the least of any margins.
pub(super) fn annotate<'s>(
    scenario: &'s Scenario,
    launcher: &dyn Launcher,
    misses: &mut [Miss<'s>],
) {
    let asked = misses.iter_mut().filter_map(|miss| Some((miss.inquiry?, &mut miss.failure)));
    let mut asked: Vec<_> = asked.collect();
    let margin = |kind| if let FailureKind::Passed(it) = kind { it.number() } else { -1.0 };
    asked.sort_by(|(_, a), (_, b)| margin(a.kind).total_cmp(&margin(b.kind)));
    // One failure more stands for those that are not listed.
    let (inquiries, mut failures): (Vec<_>, Vec<_>) =
        asked.into_iter().take(MOST_LISTED + 1).unzip();
    let moments = moments(scenario, launcher, &inquiries);
    let Some(last) = moments.iter().map(|moment| moment.tick).max() else { return };
    let mut agenda = Agenda::new(inquiries.len());
    replay(scenario, launcher, &inquiries, last, |witness| {
        let now = witness.scene.tick();
        agenda.visit(now, |index| {
            let (inquiry, moment) = (&inquiries[index], &moments[index]);
            if moment.tick == now {
                let lines = moment.introduce(inquiry, inquiry.answer(witness), witness.scene);
                failures[index].notes.extend(lines);
            }
            (moment.tick > now).then_some(moment.tick)
        });
    });
}

fn replay(
    scenario: &Scenario,
    launcher: &dyn Launcher,
    inquiries: &[Inquiry<'_>],
    last: Tick,
    mut look: impl FnMut(Witness<'_>),
) {
    let conditions = inquiries.iter().map(|inquiry| inquiry.condition);
    let Some(mut playback) = Playback::new(scenario, launcher, conditions) else { return };
    let mut past = Past::new(inquiries);
    for _ in 0..=last {
        let Some(scene) = playback.step() else { return };
        past.observe(scene);
        look(Witness { scene, past: &past });
    }
}

/// The tick at which an inquiry is best answered.
struct Moment {
    tick: Tick,
    /// How near to holding the expression came then, if some other tick was farther.
    gap: Option<f64>,
}

fn moments(scenario: &Scenario, launcher: &dyn Launcher, inquiries: &[Inquiry<'_>]) -> Vec<Moment> {
    let window = |inquiry: &Inquiry<'_>| match inquiry.question {
        Question::Nearest(ticks) => ticks,
        Question::At(tick) | Question::State(tick) | Question::Route(tick) => [tick; 2],
    };
    let windows: Vec<_> = inquiries.iter().map(window).collect();
    // For each: the least gap and its first tick, and the greatest gap.
    let mut ranges = vec![(f64::INFINITY, 0, 0.0_f64); inquiries.len()];
    if let Some(end) =
        windows.iter().filter(|[first, last]| first < last).map(|[_, last]| *last).max()
    {
        let mut agenda = Agenda::new(inquiries.len());
        replay(scenario, launcher, inquiries, end, |witness| {
            let now = witness.scene.tick();
            agenda.visit(now, |index| {
                let (inquiry, [first, last]) = (&inquiries[index], windows[index]);
                if first < last && first <= now {
                    let range = &mut ranges[index];
                    let gap = witness.with(inquiry.it).gap(inquiry.part, true);
                    let (least, tick) = if gap < range.0 { (gap, now) } else { (range.0, range.1) };
                    *range = (least, tick, range.2.max(gap));
                }
                (first.max(now) < last).then_some(first)
            });
        });
    }
    let moment = |((least, tick, most), [_, last]): ((f64, Tick, f64), [Tick; 2])| match least {
        _ if least < most || least == 0.0 => Moment { tick, gap: Some(least) },
        _ => Moment { tick: last, gap: None },
    };
    ranges.into_iter().zip(windows).map(moment).collect()
}

impl Moment {
    /// Says which tick the lines are about, unless they are about the one tick that was asked for.
    fn introduce(
        &self,
        inquiry: &Inquiry<'_>,
        lines: Vec<String>,
        scene: Scene<'_>,
    ) -> Vec<String> {
        let at = scene.time(self.tick);
        let heading = match (inquiry.question, self.gap) {
            (_, Some(0.0)) => {
                return vec![format!(
                    "it held at {at}, but had turned true earlier: only turning true counts"
                )];
            }
            (_, Some(_)) => format!("nearest miss at {at}:"),
            (Question::Nearest(_), _) => format!("at {at}:"),
            _ => return lines,
        };
        headed(heading, lines)
    }
}

/// The lines after a heading, if there are any.
pub(super) fn headed(heading: String, lines: Vec<String>) -> Vec<String> {
    match lines.as_slice() {
        [] => lines,
        [only] => vec![format!("{heading} {only}")],
        _ => [heading].into_iter().chain(indented(lines)).collect(),
    }
}

impl Inquiry<'_> {
    /// Runs the scenario again for this one answer.
    pub(super) fn answer_alone(self, scenario: &Scenario, launcher: &dyn Launcher) -> Vec<String> {
        let (tick, mut lines) = (moments(scenario, launcher, &[self])[0].tick, Vec::new());
        replay(scenario, launcher, &[self], tick, |witness| {
            if witness.scene.tick() == tick {
                lines = self.answer(witness);
            }
        });
        lines
    }

    fn answer(&self, witness: Witness<'_>) -> Vec<String> {
        let witness = witness.with(self.it);
        let actor = || witness.scene.actor(self.part);
        match self.question {
            Question::At(_) | Question::Nearest(_) => {
                parts::explain(witness, self.condition, self.part)
            }
            Question::State(_) => actor().map(|actor| witness.doings(actor)).unwrap_or_default(),
            Question::Route(_) => actor().map(|actor| witness.journey(actor)).unwrap_or_default(),
        }
    }
}

impl Witness<'_> {
    fn with(self, it: impl Into<Its>) -> Self {
        Self { scene: self.scene.with(it), ..self }
    }
}

/// The lines, set in under the one before them.
fn indented(lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("  {line}"))
}
