//! Times, values and expressions in the words of a message.

use stakeout_ai::expression::Op;
use stakeout_ai::{Rate, Tick, Value};

use super::Scene;
use crate::scenario::expect::{Condition, Expectation, Happening, Property, Subexpression, Term};
use crate::text::{Point, counted};

/// The most characters of an expression that a message repeats.
const LONGEST_QUOTE: usize = 100;

/// `3.150 s`
pub(super) fn time(rate: Rate, ticks: Tick) -> String {
    format!("{:.3} s", rate.seconds(ticks))
}

/// `3.150 s (tick 189)`
pub(super) fn instant(rate: Rate, tick: Tick) -> String {
    format!("{} (tick {tick})", time(rate, tick))
}

/// `0.25 s`, or `3 ticks` where that is easier to picture.
pub(super) fn span(rate: Rate, ticks: Tick) -> String {
    match ticks {
        1..10 if ticks < rate.hertz().into() => counted(ticks, "tick"),
        _ => format!("{} s", rounded(rate.seconds(ticks), 3)),
    }
}

/// With at most that many decimals, and no zeros at their end.
pub(super) fn rounded(number: f64, decimals: usize) -> String {
    let text = format!("{number:.decimals$}");
    match if decimals == 0 { &text } else { text.trim_end_matches('0').trim_end_matches('.') } {
        "-0" => "0".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

/// With four decimals, or as many more as it takes not to pass for zero.
pub(super) fn number(number: f64) -> String {
    apart(number, 0.0, 4)[0].clone()
}

/// Both, with at least `decimals` and with enough to tell one from the other.
pub(super) fn apart(one: f64, other: f64, decimals: usize) -> [String; 2] {
    let with = |decimals| [one, other].map(|number| rounded(number, decimals));
    (decimals..=9).map(with).find(|[a, b]| a != b).unwrap_or_else(|| with(decimals))
}

/// `once`, `twice`, `3 times`
pub(super) fn often(count: u64) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{count} times"),
    }
}

/// The author's own words, as a line of a failure.
pub(super) fn note(expectation: &Expectation) -> Option<String> {
    expectation.note.as_ref().map(|note| format!("note: {}", note.trim()))
}

/// An expression's text in backticks, on one line and cut short if it is long.
pub(super) fn quoted(text: &str) -> String {
    let mut text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = text.char_indices().nth(LONGEST_QUOTE) {
        text.replace_range(end.., "…");
    }
    format!("`{text}`")
}

impl Scene<'_> {
    pub(super) fn time(self, tick: Tick) -> String {
        time(self.scenario().rate, tick)
    }

    pub(super) fn instant(self, tick: Tick) -> String {
        instant(self.scenario().rate, tick)
    }

    pub(super) fn span(self, ticks: Tick) -> String {
        span(self.scenario().rate, ticks)
    }

    /// `between 2.000 s and 4.000 s`, or `at` the one tick.
    pub(super) fn between(self, [first, last]: [Tick; 2]) -> String {
        match first == last {
            true => format!("at {}", self.instant(first)),
            false => format!("between {} and {}", self.time(first), self.time(last)),
        }
    }

    /// The same after a space, or nothing for the whole run.
    pub(super) fn during(self, ticks: [Tick; 2]) -> String {
        match ticks == [0, self.scenario().duration] {
            true => String::new(),
            false => format!(" {}", self.between(ticks)),
        }
    }

    pub(super) fn show(self, value: Value) -> String {
        match value {
            Value::Flag(flag) => flag.to_string(),
            Value::Number(value) => number(value),
            Value::Time(ticks) => {
                let seconds = ticks / f64::from(self.scenario().rate.hertz());
                format!(
                    "{seconds:.3} s ({} tick{})",
                    number(ticks),
                    if ticks == 1.0 { "" } else { "s" }
                )
            }
            Value::Point(point) => Point(point).to_string(),
            Value::Actor(actor) => self.name(actor.slot()).to_string(),
            Value::Name(name) => name.to_string(),
            _ => "none".to_owned(),
        }
    }

    /// Both, finely enough to tell one from the other.
    pub(super) fn contrast(self, one: Value, other: Value) -> [String; 2] {
        let shown = [self.show(one), self.show(other)];
        match (one, other) {
            (Value::Number(one), Value::Number(other)) => apart(one, other, 4),
            (Value::Point(one), Value::Point(other)) if shown[0] == shown[1] && one != other => {
                [one, other].map(|point| format!("({}, {}, {})", point.x, point.y, point.z))
            }
            _ => shown,
        }
    }

    /// A part's text in backticks, with the member's name for `it`.
    pub(super) fn quote(self, condition: &Condition, part: &Subexpression) -> String {
        let (mut text, mut its) = (condition.text_of(part).to_owned(), Vec::new());
        free_its(part, &mut its);
        for (it, member) in its.iter().rev().filter_map(|it| Some((it, self.actor(it)?))) {
            let start = it.span.start.saturating_sub(part.span.start);
            let word = if it.as_term() == Some(&Term::It) { "it" } else { "other" };
            if text.get(start..start + word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word)) {
                text.replace_range(start..start + word.len(), self.name(member).as_str());
            }
        }
        quoted(&text)
    }

    /// The name of the actor that a part always stands for, or else the part's text.
    pub(super) fn subject(self, condition: &Condition, part: &Subexpression) -> String {
        let is_fixed = matches!(part.op, Op::Constant(_) | Op::Term(Term::It | Term::Other));
        match self.actor(part).filter(|_| is_fixed) {
            Some(actor) => self.name(actor).to_string(),
            None => self.quote(condition, part),
        }
    }
}

/// Each `it` and `other` that no quantifier inside the part binds, from left to right.
fn free_its<'a>(part: &'a Subexpression, found: &mut Vec<&'a Subexpression>) {
    match part.as_term() {
        Some(Term::It | Term::Other) => found.push(part),
        Some(Term::Quantified(..)) => {}
        _ => part.operands.iter().for_each(|operand| free_its(operand, found)),
    }
}

/// An expression as a sentence: in the game's terms if it is one plain question, and else quoted.
pub(super) struct Clause {
    subject: String,
    /// As after "never", and as after "did not".
    verb: Option<[&'static str; 2]>,
    /// What follows the verb, after a space.
    object: String,
    is_event: bool,
}

impl Clause {
    pub(super) fn of(condition: &Condition, scene: Scene<'_>) -> Self {
        let root = condition.root();
        let is_event = root.has_term(&Term::is_event);
        let other = root.operands.get(1).map(|other| scene.subject(condition, other));
        match root.as_term().and_then(|term| predicate(term, other)) {
            Some((verb, object)) => {
                let subject = scene.subject(condition, &root.operands[0]);
                Self { subject, verb: Some(verb), object, is_event }
            }
            None => Self {
                subject: scene.quote(condition, root),
                verb: None,
                object: String::new(),
                is_event,
            },
        }
    }

    /// `guard saw player`, or `guard did not see player`.
    pub(super) fn was(&self, held: bool) -> String {
        let Self { subject, object, .. } = self;
        match (self.verb.unwrap_or(["held", "hold"]), held) {
            ([past, _], true) => format!("{subject} {past}{object}"),
            ([_, plain], false) => format!("{subject} did not {plain}{object}"),
        }
    }

    pub(super) fn never(&self) -> String {
        format!(
            "{} never {}{}",
            self.subject,
            self.verb.map_or("held", |[past, _]| past),
            self.object
        )
    }

    pub(super) fn never_occurred(&self) -> String {
        self.occurred(0)
    }

    /// What has no event in it occurs only as it turns true, and the sentence must say so.
    pub(super) fn occurred(&self, count: u64) -> String {
        let Self { subject, object, .. } = self;
        let did = match (self.verb, self.is_event) {
            (Some([past, _]), true) => format!("{past}{object}"),
            (Some([_, plain]), false) => format!("came to {plain}{object}"),
            (None, true) => "occurred".to_owned(),
            (None, false) => "turned true".to_owned(),
        };
        match count {
            0 => format!("{subject} never {did}"),
            _ => format!("{subject} {did} {}", often(count)),
        }
    }
}

fn predicate(term: &Term, other: Option<String>) -> Option<([&'static str; 2], String)> {
    use Happening as H;
    let by = |sense: Option<_>| sense.map_or(String::new(), |sense| format!(" by {sense}"));
    let whom = |sense| Some(format!(" {}{}", other.as_ref()?, by(sense)));
    let named = |name| format!(" `{name}`");
    Some(match *term {
        Term::Property(Property::Exists) => (["existed", "exist"], String::new()),
        Term::Property(Property::Sees) => (["saw", "see"], whom(None)?),
        Term::Property(Property::Senses(sense)) => (["sensed", "sense"], whom(Some(sense))?),
        Term::Property(Property::Knows(sense)) => (["knew of", "know of"], whom(sense)?),
        Term::Event(H::Noticed(sense)) => (["noticed", "notice"], whom(sense)?),
        Term::Event(H::Lost(sense)) => (["lost", "lose"], whom(sense)?),
        Term::Event(H::Forgot(sense)) => (["forgot", "forget"], whom(sense)?),
        Term::Event(H::Heard(noise)) => {
            (["heard", "hear"], noise.map(named).or_else(|| whom(None))?)
        }
        Term::Event(H::Entered(state)) => (["entered", "enter"], named(state)),
        Term::Event(H::Left(state)) => (["left", "leave"], named(state)),
        Term::Event(H::Transitioned) => (["made a transition", "make a transition"], String::new()),
        Term::Event(H::Started(task)) => (["started", "start"], named(task)),
        Term::Event(H::Done(task)) => (["finished", "finish"], named(task)),
        Term::Event(H::Cancelled(task)) => (["cancelled", "cancel"], named(task)),
        Term::Event(H::Failed(name)) => (["failed with", "fail with"], named(name)),
        Term::Event(H::Did(event)) => (["did", "do"], named(event)),
        Term::Event(H::Planned) => (["planned a route", "plan a route"], String::new()),
        Term::Event(H::Arrived) => (["arrived", "arrive"], String::new()),
        _ => return None,
    })
}
