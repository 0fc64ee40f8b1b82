//! Says how a run differs from its golden trace: the first difference in words, then the lines.

use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};
use stakeout_ai::Tick;

use super::format::{CASE, TraceLine};
use crate::text::counted;

/// Unchanged lines shown on each side of a change.
pub(super) const CONTEXT: usize = 2;
const LINES_SHOWN: usize = 40;

/// How a run's trace differs from the golden one.
#[derive(Debug)]
pub(crate) struct Difference {
    /// The line of the golden file at which they part.
    pub(crate) line: usize,
    pub(crate) tick: Option<Tick>,
    pub(crate) words: String,
    /// Lines that start with `-` (golden), `+` (this run) or a space, and `...` for those left out.
    pub(crate) diff: Vec<String>,
}

impl Difference {
    /// `old` and `new` start at the first difference, and run to the end if they are `whole`.
    pub(super) fn new(
        line: usize,
        before: &[String],
        old: &[String],
        new: &[String],
        whole: bool,
    ) -> Self {
        let (tick, words) = describe(old, new);
        Self {
            line,
            tick,
            words,
            diff: diff(&[before, old].concat(), &[before, new].concat(), whole),
        }
    }
}

fn describe(old: &[String], new: &[String]) -> (Option<Tick>, String) {
    fn events(lines: &[String]) -> Vec<TraceLine<'_>> {
        lines.iter().map_while(|line| TraceLine::parse(line)).collect()
    }
    let (old_events, new_events) = (events(old), events(new));
    let odd = |lines: &[String], events: &[TraceLine]| {
        lines.first().filter(|_| events.is_empty()).cloned()
    };
    let words = match (odd(old, &old_events), odd(new, &new_events)) {
        (Some(old), _) if !old.starts_with(CASE) => format!("`{old}` is no line of a trace"),
        (Some(old), Some(new)) => format!("the golden trace has `{old}` in place of `{new}`"),
        (None, Some(new)) => format!("`{new}` is not in the golden trace"),
        (Some(old), None) if new.is_empty() => format!("`{old}` is no longer run"),
        _ => return describe_events(&old_events, &new_events),
    };
    (None, words)
}

/// What became of the first event of one side on the other.
enum Fate<'a> {
    /// It is there in the same tick, with the same details.
    Kept,
    Changed(TraceLine<'a>),
    Moved(TraceLine<'a>),
    Missing,
}

fn fate<'a>(own: &[TraceLine<'a>], other: &[TraceLine<'a>]) -> Fate<'a> {
    let first = own[0];
    if other.contains(&first) {
        return Fate::Kept;
    }
    match other.iter().find(|event| event.gist == first.gist) {
        // One that both sides have is a later occurrence, not this one moved.
        Some(event) if own.contains(event) => Fate::Missing,
        Some(event) if event.tick == first.tick => Fate::Changed(*event),
        Some(event) => Fate::Moved(*event),
        None => Fate::Missing,
    }
}

fn describe_events(old: &[TraceLine], new: &[TraceLine]) -> (Option<Tick>, String) {
    let tick = old.first().into_iter().chain(new.first()).map(|event| event.tick).min();
    let leading = |own, other| {
        let first = <[TraceLine]>::first(own).filter(|first| Some(first.tick) == tick)?;
        Some((*first, fate(own, other)))
    };
    let words = match (leading(old, new), leading(new, old)) {
        (Some((was, Fate::Changed(is))), _) | (_, Some((is, Fate::Changed(was)))) => {
            changed(was, is)
        }
        (Some((was, Fate::Moved(is))), _) | (_, Some((is, Fate::Moved(was)))) => moved(was, is),
        (Some((was, Fate::Missing)), Some((is, Fate::Missing))) => {
            format!("{} at {} s, where before {}", is.gist, is.seconds, was.gist)
        }
        (Some((was, Fate::Missing)), _) => {
            format!("{} at {} s in the golden trace, but not in this run", was.gist, was.seconds)
        }
        (_, Some((is, Fate::Missing))) => format!("{} at {} s, which is new", is.gist, is.seconds),
        (Some((was, Fate::Kept)), Some((is, Fate::Kept))) if was != is => {
            format!("{} before {}, no longer after, at {} s", is.gist, was.gist, is.seconds)
        }
        _ => "a line is repeated or spaced differently".to_owned(),
    };
    (tick, words)
}

fn changed(was: TraceLine, is: TraceLine) -> String {
    if was.details == is.details {
        return format!("the rate has changed: tick {} is at {} s", is.tick, is.seconds);
    }
    format!("{} at {} s: now `{}`, before `{}`", is.gist, is.seconds, is.details, was.details)
}

fn moved(was: TraceLine, is: TraceLine) -> String {
    let by = counted(is.tick.abs_diff(was.tick), "tick");
    let way = if is.tick > was.tick { "later" } else { "earlier" };
    format!("{} {by} {way} (at {} s, not {} s)", is.gist, is.seconds, was.seconds)
}

fn diff(old: &[String], new: &[String], whole: bool) -> Vec<String> {
    let mut lines = Vec::new();
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, old, new), CONTEXT) {
        if !lines.is_empty() {
            lines.push("...".to_owned());
        }
        for operation in hunk {
            // A long run of changes shows the start of both sides, not all of one.
            let mut shown = [0, 0];
            for change in operation.iter_changes(old, new) {
                let side = &mut shown[usize::from(change.tag() == ChangeTag::Insert)];
                *side += 1;
                if *side <= LINES_SHOWN / 4 {
                    lines.push(format!("{}{}", change.tag(), change.value()));
                } else if *side == LINES_SHOWN / 4 + 1 {
                    lines.push("...".to_owned());
                }
            }
        }
    }
    if lines.len() > LINES_SHOWN || !whole {
        lines.truncate(LINES_SHOWN);
        lines.push("...".to_owned());
    }
    lines.dedup_by(|a, b| a == "..." && b == "...");
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Events are written `tick words`, at one tick a second, and parted by `;`.
    fn words(old: &str, new: &str) -> String {
        let lines = |text: &str| -> Vec<String> {
            let line = |event: &str| match event.split_once(' ') {
                Some((tick, words)) if tick.parse::<Tick>().is_ok() => {
                    format!("{tick} {tick}s  {words}")
                }
                _ => event.to_owned(),
            };
            text.split_terminator("; ").map(line).collect()
        };
        describe(&lines(old), &lines(new)).1
    }

    #[test]
    fn an_event_that_moved_says_by_how_much() {
        assert_eq!(
            words("3 g noticed p: at 1; 9 g arrived", "9 g arrived; 15 g noticed p: at 2"),
            "g noticed p 12 ticks later (at 15 s, not 3 s)"
        );
        assert_eq!(
            words("3 g arrived", "2 g arrived"),
            "g arrived 1 tick earlier (at 2 s, not 3 s)"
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
    fn other_details_another_event_and_another_order_are_told_apart() {
        assert_eq!(words("3 g ended: a", "3 g ended: b"), "g ended at 3 s: now `b`, before `a`");
        assert_eq!(words("3 g fled", "3 g fought"), "g fought at 3 s, where before g fled");
        assert_eq!(words("3 a; 3 b", "3 b; 3 a"), "b before a, no longer after, at 3 s");
    }

    #[test]
    fn cases_and_damage_are_named() {
        assert_eq!(words("case n: 2; 0 a", ""), "`case n: 2` is no longer run");
        assert_eq!(words("", "case n: 2; 0 a"), "`case n: 2` is not in the golden trace");
        assert_eq!(words("<<<<<<< HEAD", "0 a"), "`<<<<<<< HEAD` is no line of a trace");
    }

    #[test]
    fn a_long_change_shows_both_sides() {
        let side = |name| (0..500).map(|n| format!("{name}{n}")).collect::<Vec<_>>();
        let lines = diff(&side("a"), &side("b"), true);
        assert!(lines.len() <= LINES_SHOWN && lines[0] == "-a0" && lines.contains(&"+b0".into()));
    }
}
