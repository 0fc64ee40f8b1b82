//! Says how a run differs from its golden trace: first in what happened, and then in when and where.
//!
//! Events are compared in *lanes*, one for each actor and topic. So a slower aim does not count as a
//! change just because a shot now follows a sighting that it used to come before.

use std::collections::{BTreeMap, BTreeSet};

use stakeout_ai::{Rate, Tick};

use super::drift::Drift;
use super::format::CASE;
use super::meaning::Event;
use super::words::number;
use crate::scenario::{Matters, Topic};
use crate::text::counted;

/// The changes that are spelt out.
const MOST_CHANGES: usize = 8;

/// How a run's trace differs from the golden one.
#[derive(Debug)]
pub(crate) struct Difference {
    /// The line of the golden file that it is about.
    pub(crate) line: usize,
    pub(crate) tick: Option<Tick>,
    pub(crate) words: String,
    pub(crate) notes: Vec<String>,
    /// Lines that start with `-` (golden) or `+` (this run).
    pub(crate) diff: Vec<String>,
    pub(crate) shift: Shift,
}

/// A difference, for a summary of many.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shift {
    /// What happens that did not, or no longer does, with no times. None, if it has only drifted.
    pub(crate) behaviours: Vec<String>,
    pub(crate) drift: Option<String>,
}

/// Both traces from the line at which they part, and what to make of a difference.
pub(super) struct Sides<'a> {
    /// With the number of each line in the file, and then that of the line after.
    pub(super) old: (&'a [String], &'a [usize]),
    pub(super) new: &'a [String],
    pub(super) rate: Rate,
    pub(super) matters: &'a Matters,
    /// Metres a second, of the fastest actor.
    pub(super) top_speed: f64,
}

/// One thing that happens otherwise.
#[derive(Clone, Copy)]
struct Change<'a> {
    was: Option<&'a Event<'a>>,
    is: Option<&'a Event<'a>>,
    /// Whether the other side has nothing of the sort, at any time.
    is_novel: bool,
}

type Lane<'a> = [Vec<&'a Event<'a>>; 2];

impl Difference {
    /// One that is not about events.
    pub(super) fn of_form(line: usize, words: String) -> Self {
        let shift = Shift { behaviours: vec![words.clone()], drift: None };
        Self { line, tick: None, words, notes: Vec::new(), diff: Vec::new(), shift }
    }
}

impl Sides<'_> {
    /// Nothing if all that differs is what does not matter.
    pub(super) fn difference(&self) -> Option<Difference> {
        let ((old, numbers), new) = (self.old, self.new);
        let [was, is] = [old, new].map(|side| {
            Vec::from_iter(side.iter().enumerate().map_while(|(index, it)| Event::parse(index, it)))
        });
        let words = match (old.get(was.len()), new.get(is.len())) {
            (None, None) => return self.of_events(&was, &is),
            (Some(old), _) if !old.starts_with(CASE) => format!("`{old}` is no line of a trace"),
            (Some(old), Some(new)) => format!("the golden trace has `{old}` in place of `{new}`"),
            (None, Some(new)) => format!("`{new}` is not in the golden trace"),
            (Some(old), None) => format!("`{old}` is no longer run"),
        };
        Some(Difference::of_form(numbers[was.len()], words))
    }

    fn of_events<'a>(&self, old: &'a [Event<'a>], new: &'a [Event<'a>]) -> Option<Difference> {
        let Matters { keep, time, distance } = self.matters;
        let kept = |it: &&Event<'_>| keep.is_empty() || keep.contains(&it.topic);
        let mut lanes = BTreeMap::<(&str, Topic), Lane<'_>>::new();
        for (side, events) in [old, new].into_iter().enumerate() {
            for event in events.iter().filter(kept).filter(|it| !it.is_incidental()) {
                lanes.entry((event.actor, event.topic)).or_default()[side].push(event);
            }
        }
        let mut drift =
            Drift::new(self.rate, [old, new].map(|it| it.last().map_or(0.0, |it| it.seconds)));
        let parted: Vec<_> = lanes.values().map(|lane| (lane, pair(lane, &mut drift))).collect();
        let mut changes = Vec::new();
        for (lane, [was, is]) in parted {
            if !drift.explains([was, is], lane) {
                changes.extend(changes_in([was, is], lane));
            }
        }
        if !changes.is_empty() {
            return Some(self.of_changes(changes, &drift));
        }
        let [was, is] = [old, new].map(|side| side.iter().filter(kept).map(|it| it.line));
        let seconds = time.map_or(0.0, |it| self.rate.seconds(it.to_ticks(self.rate)));
        let allowed = distance.or(time.map(|_| seconds * self.top_speed));
        let is_tolerated = allowed.is_some_and(|metres| drift.is_within(seconds, metres));
        if is_tolerated || was.clone().eq(is.clone()) {
            return None;
        }
        let first = old
            .iter()
            .filter(kept)
            .zip(new.iter().filter(kept))
            .find(|(was, is)| was.line != is.line);
        let shown =
            Some(drift.examples()).filter(|it| !it.is_empty()).unwrap_or(Vec::from_iter(first));
        let words = format!(
            "same events; {}",
            drift
                .words()
                .unwrap_or("only their order, a route, a score or a facing differs".into())
        );
        Some(Difference {
            line: self.old.1[shown.first().map_or(0, |(was, _)| was.index)],
            tick: shown.first().map(|(was, is)| was.line.tick.min(is.line.tick)),
            notes: drift
                .first()
                .into_iter()
                .chain(allowed.map(|metres| {
                    format!("the `tolerance` allows {} s and {} m", number(seconds), number(metres))
                }))
                .collect(),
            diff: shown
                .iter()
                .flat_map(|(was, is)| [format!("-{}", was.text), format!("+{}", is.text)])
                .collect(),
            shift: Shift { behaviours: Vec::new(), drift: Some(words.clone()) },
            words,
        })
    }

    /// What never happened before says most, and a state more than what follows from it.
    fn of_changes(&self, mut changes: Vec<Change<'_>>, drift: &Drift<'_>) -> Difference {
        changes.sort_by_key(|it| (!it.is_novel, it.event().topic, it.event().line.tick));
        let behaviours = changes.iter().map(Change::behaviour).collect();
        let more = changes.len().saturating_sub(MOST_CHANGES);
        changes.truncate(MOST_CHANGES);
        let (first, drift) = (changes[0], drift.words());
        let notes = (changes[1..].iter().map(Change::words))
            .chain((more > 0).then(|| format!("and {}", counted(more, "more change"))))
            .chain(drift.iter().map(|drift| format!("apart from that, events are {drift}")))
            .collect();
        let sides = changes.iter().flat_map(|it| [("-", it.was), ("+", it.is)]);
        let mut lines: Vec<_> = sides
            .filter_map(|(sign, event)| Some((sign == "+", event?.index, event?.text)))
            .collect();
        lines.sort_unstable();
        lines.dedup();
        let (old, numbers) = self.old;
        let is_before = |line: &String| {
            Event::parse(0, line).is_some_and(|it| it.seconds < first.event().seconds)
        };
        Difference {
            line: numbers[first.was.map_or_else(|| old.partition_point(is_before), |it| it.index)],
            tick: Some(first.event().line.tick),
            words: first.words(),
            notes,
            diff: lines
                .iter()
                .map(|(is_new, _, text)| format!("{}{text}", if *is_new { '+' } else { '-' }))
                .collect(),
            shift: Shift { behaviours, drift },
        }
    }
}

/// Gives the drift each event that both sides have, and returns what is left of each.
fn pair<'l, 'a>([old, new]: &'l Lane<'a>, drift: &mut Drift<'a>) -> [&'l [&'a Event<'a>]; 2] {
    let (mut paired, mut may_be_lost) = (0, old.len() != new.len());
    for (was, is) in old.iter().zip(new).take_while(|(was, is)| was.what == is.what) {
        // Where some of many like events are lost, the rest have not all moved up.
        let is_kept = |own: &Event<'_>, others: &[&Event<'_>]| {
            others[paired..].iter().take(8).any(|it| it.line == own.line)
        };
        if was.line != is.line
            && std::mem::take(&mut may_be_lost)
            && (is_kept(was, new) || is_kept(is, old))
        {
            break;
        }
        drift.add(was, is);
        paired += 1;
    }
    [&old[paired..], &new[paired..]]
}

/// Where a lane parts, and the first of each event that only one side ever has.
fn changes_in<'a>([old, new]: [&[&'a Event<'a>]; 2], lane: &Lane<'a>) -> Vec<Change<'a>> {
    let [was, is] = [old, new].map(|side| side.first().copied());
    let [mut in_old, mut in_new] =
        lane.each_ref().map(|side| BTreeSet::from_iter(side.iter().map(|it| it.what.as_str())));
    let follows = |own: Option<&Event<'_>>, others: &[&Event<'_>]| {
        own.zip(others.get(1)).is_some_and(|(a, b)| a.what == b.what)
    };
    let (was, is) = match (follows(is, old), follows(was, new)) {
        (true, true) if old.len() == new.len() => (was, is),
        (true, added) if !added || old.len() > new.len() => (was, None),
        (_, true) => (None, is),
        _ => (was, is),
    };
    let is_gone = was.is_some_and(|it| in_new.insert(&it.what));
    let mut changes =
        vec![Change { was, is, is_novel: is.is_some_and(|it| in_old.insert(&it.what)) || is_gone }];
    let novel = Change { was: None, is: None, is_novel: true };
    changes.extend(
        new.iter().filter(|it| in_old.insert(&it.what)).map(|it| Change { is: Some(it), ..novel }),
    );
    changes.extend(
        old.iter().filter(|it| in_new.insert(&it.what)).map(|it| Change { was: Some(it), ..novel }),
    );
    changes
}

impl<'a> Change<'a> {
    fn event(&self) -> &'a Event<'a> {
        self.is.or(self.was).expect("a change has a side")
    }

    fn words(&self) -> String {
        let (gist, seconds) = (self.event().line.gist, self.event().line.seconds);
        match (self.was, self.is) {
            (Some(was), Some(is)) if was.line.gist == gist => {
                format!(
                    "{gist} at {seconds} s: now `{}`, before `{}`",
                    is.line.details, was.line.details
                )
            }
            (Some(was), Some(_)) => {
                format!("{gist} at {seconds} s, where before {}", was.line.gist)
            }
            (Some(_), None) => {
                format!("{gist} at {seconds} s in the golden trace, but not in this run")
            }
            _ => format!("{gist} at {seconds} s, which is new"),
        }
    }

    fn behaviour(&self) -> String {
        let what = &self.event().what;
        match (self.was, self.is, self.is_novel) {
            (Some(was), Some(_), _) => format!("{what}, where before {}", was.what),
            (Some(_), None, true) => format!("gone: {what}"),
            (Some(_), None, false) => format!("less often: {what}"),
            (None, _, true) => format!("new: {what}"),
            (None, _, false) => format!("more often: {what}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Events are written `tick words`, at one tick a second, and parted by `;`.
    fn difference(old: &str, new: &str, matters: &Matters) -> Option<Difference> {
        let lines = |text: &str| -> Vec<String> {
            let line = |event: &str| match event.split_once(' ') {
                Some((tick, words)) if tick.parse::<Tick>().is_ok() => {
                    format!("{tick} {tick}s  {words}")
                }
                _ => event.to_owned(),
            };
            text.split_terminator("; ").map(line).collect()
        };
        let (old, numbers, rate) = (lines(old), Vec::from_iter(0..99), Rate::new(1).unwrap());
        Sides { old: (&old, &numbers), new: &lines(new), rate, matters, top_speed: 1.0 }
            .difference()
    }

    fn words(old: &str, new: &str) -> String {
        difference(old, new, &Matters::default()).unwrap().words
    }

    #[test]
    fn drift_is_summed_up_in_a_line() {
        assert_eq!(
            words(
                "3 g noticed p: at (1, 0); 9 g arrived",
                "8 g arrived; 15 g noticed p: at (4, 4)"
            ),
            "same events; up to 12 ticks later, 1 tick earlier and 5 m away"
        );
    }

    #[test]
    fn a_lost_event_is_not_mistaken_for_its_next_occurrence() {
        assert_eq!(
            words("3 g heard; 8 g heard", "8 g heard"),
            "g heard at 3 s in the golden trace, but not in this run"
        );
        assert_eq!(words("8 g heard", "3 g heard; 8 g heard"), "g heard at 3 s, which is new");
    }

    #[test]
    fn an_argument_is_part_of_what_happened_and_a_point_is_not() {
        let call = |damage, x| format!("3 g called hit: damage = {damage}, at = ({x}, 0)");
        assert!(
            words(&call(1, 0), &call(2, 0)).starts_with("g called hit at 3 s: now `damage = 2")
        );
        assert_eq!(words(&call(1, 0), &call(1, 2)), "same events; up to 2 m away");
    }

    #[test]
    fn a_wrong_state_comes_before_any_drift() {
        let old = "2 g called hit; 4 g called hit; 9 g went from a to b";
        let found = difference(
            old,
            "3 g called hit; 6 g called hit; 9 g went from a to c",
            &Matters::default(),
        )
        .unwrap();
        assert_eq!(found.words, "g went from a to c at 9 s, where before g went from a to b");
        assert_eq!(found.notes, ["apart from that, events are up to 2 ticks later"]);
    }

    #[test]
    fn only_a_repeat_may_drift_past_the_end() {
        let (old, new) = ("3 g did x; 6 g did x; 9 g did", "4 g did x; 8 g did x; 10 g ended");
        assert!(words(&format!("{old} x; 10 g ended"), new).starts_with("same events;"));
        assert!(
            words(&format!("{old} y; 10 g ended"), new).starts_with("g did y at 9 s in the golden")
        );
        let early = words(&format!("{old} x; 30 g ended"), "4 g did x; 8 g did x; 30 g ended");
        assert!(early.starts_with("g did x at 9 s in the golden"), "{early}");
    }

    #[test]
    fn a_scenario_says_what_matters() {
        let (old, new) =
            ("3 g began in a; 4 g arrived: at (0, 0)", "5 g began in a; 4 g arrived: at (3, 0)");
        let passes = |keep: &[Topic], seconds, distance| {
            let matters = Matters {
                keep: keep.into(),
                time: Some(stakeout_ai::Time::secs(seconds)),
                distance,
            };
            difference(old, new, &matters).is_none()
        };
        assert!(passes(&[Topic::States], 2, None) && !passes(&[Topic::States], 1, None));
        assert!(!passes(&[], 2, None) && passes(&[], 3, None) && passes(&[], 2, Some(3.0)));
    }

    #[test]
    fn cases_and_damage_are_named() {
        assert_eq!(words("case n: 2; 0 a", ""), "`case n: 2` is no longer run");
        assert_eq!(words("", "case n: 2; 0 a"), "`case n: 2` is not in the golden trace");
        assert_eq!(words("<<<<<<< HEAD", "0 a"), "`<<<<<<< HEAD` is no line of a trace");
    }
}
