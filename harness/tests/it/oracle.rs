//! Holds the judge, which sees each tick once, to a plain reading of each form over whole tables.

use std::collections::BTreeMap;
use std::fmt::Write;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::project::Project;

const LAST: usize = 11;

/// The value of each of three flags in each tick.
type Table = Vec<[bool; 3]>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ask {
    Flag(usize),
    Both,
    Changed(usize),
    /// A noise is made in each tick in which the third flag is set.
    Heard,
}

#[derive(Clone, Debug)]
enum End {
    At(usize),
    When(Ask),
}

#[derive(Clone, Debug)]
enum Form {
    That(Ask, Option<usize>),
    Always(Ask),
    Never(Ask),
    Eventually(Ask),
    First(Ask, usize, usize),
    Whenever(Ask, Ask, usize),
    InOrder(Vec<Ask>),
    Count(Ask, usize, usize),
    CountPer(Ask, usize, usize),
    Unchanged(Ask),
}

#[derive(Clone, Debug)]
struct Entry {
    form: Form,
    from: Option<End>,
    until: Option<End>,
    span: Option<usize>,
}

impl Ask {
    fn text(self) -> String {
        match self {
            Self::Flag(flag) => format!("bot.facts.f{flag}"),
            Self::Heard => "bot.heard(bang)".into(),
            Self::Both => "bot.facts.f0 and not bot.facts.f1".into(),
            Self::Changed(flag) => format!("changed(bot.facts.f{flag})"),
        }
    }

    fn holds(self, table: &Table, tick: usize) -> bool {
        match self {
            Self::Flag(flag) => table[tick][flag],
            Self::Heard => table[tick][2],
            Self::Both => table[tick][0] && !table[tick][1],
            Self::Changed(flag) => tick > 0 && table[tick][flag] != table[tick - 1][flag],
        }
    }

    fn occurs(self, table: &Table, tick: usize) -> bool {
        let is_new = tick == 0 || !self.holds(table, tick - 1);
        self.holds(table, tick) && (is_new || matches!(self, Self::Changed(_) | Self::Heard))
    }
}

impl Entry {
    fn text(&self) -> String {
        let mut text = match &self.form {
            Form::That(p, None) => format!("that: {}", p.text()),
            Form::That(p, Some(at)) => format!("that: {}, at: {at}", p.text()),
            Form::Always(p) => format!("always: {}", p.text()),
            Form::Never(p) => format!("never: {}", p.text()),
            Form::Eventually(p) => format!("eventually: {}", p.text()),
            Form::First(p, a, b) => format!("first: {}, between: [{a}, {b}]", p.text()),
            Form::Whenever(p, q, n) => {
                format!("whenever: {}, then: {}, within: {n}", p.text(), q.text())
            }
            Form::InOrder(steps) => {
                format!(
                    "in_order: [{}]",
                    steps.iter().map(|p| p.text()).collect::<Vec<_>>().join(", ")
                )
            }
            Form::Count(p, a, b) => format!("count: {}, at_least: {a}, at_most: {b}", p.text()),
            Form::CountPer(p, n, per) => format!("count: {}, at_most: {n}, per: {per}", p.text()),
            Form::Unchanged(p) => format!("unchanged: {}", p.text()),
        };
        for (key, end) in
            [("from", &self.from), ("until", &self.until), ("for", &self.span.map(End::At))]
        {
            match end {
                Some(End::At(tick)) => write!(text, ", {key}: {tick}").unwrap(),
                Some(End::When(p)) => write!(text, ", {key}: {}", p.text()).unwrap(),
                None => {}
            }
        }
        text
    }

    fn window(&self, table: &Table) -> Vec<usize> {
        let opens = (0..=LAST).find(|&tick| match &self.from {
            Some(End::At(from)) => tick == *from,
            Some(End::When(p)) => p.holds(table, tick),
            None => true,
        });
        let Some(opens) = opens else { return Vec::new() };
        let before_the_end = |&tick: &usize| match &self.until {
            Some(End::At(until)) => tick <= *until,
            Some(End::When(p)) => tick == opens || !p.holds(table, tick),
            None => true,
        };
        (opens..=LAST).take_while(before_the_end).take(self.span.unwrap_or(LAST) + 1).collect()
    }

    fn passes(&self, table: &Table) -> bool {
        let window = self.window(table);
        let Some(&last) = window.last() else { return false };
        let holding =
            |p: &Ask| window.iter().copied().filter(|&t| p.holds(table, t)).collect::<Vec<_>>();
        let occurring =
            |p: &Ask| window.iter().copied().filter(|&t| p.occurs(table, t)).collect::<Vec<_>>();
        match &self.form {
            Form::That(p, at) => holding(p).contains(&at.unwrap_or(last)),
            Form::Always(p) => holding(p) == window,
            Form::Never(p) => holding(p).is_empty(),
            Form::Eventually(p) => !holding(p).is_empty(),
            Form::First(p, a, b) => holding(p).first().is_some_and(|tick| (a..=b).contains(&tick)),
            Form::Whenever(p, q, within) => {
                let answered =
                    |&at: &usize| (at..=LAST.min(at + within)).any(|t| q.holds(table, t));
                p != q && !occurring(p).is_empty() && occurring(p).iter().all(answered)
            }
            Form::InOrder(steps) => can_match(steps, &occurring, &mut Vec::new()),
            Form::Count(p, least, most) => (*least..=*most).contains(&occurring(p).len()),
            Form::CountPer(p, most, per) => (0..=LAST).all(|start| {
                occurring(p).iter().filter(|tick| (start..start + per).contains(tick)).count()
                    <= *most
            }),
            Form::Unchanged(p) => holding(p).is_empty() || holding(p) == window,
        }
    }
}

/// Tries every way of giving each step an occurrence.
fn can_match(
    steps: &[Ask],
    occurring: &dyn Fn(&Ask) -> Vec<usize>,
    used: &mut Vec<(Ask, usize)>,
) -> bool {
    let Some((step, rest)) = steps.split_first() else { return true };
    occurring(step).into_iter().any(|tick| {
        if used.contains(&(*step, tick)) || used.last().is_some_and(|(_, before)| tick < *before) {
            return false;
        }
        used.push((*step, tick));
        let found = can_match(rest, occurring, used);
        used.pop();
        found
    })
}

fn ask() -> impl Strategy<Value = Ask> {
    prop_oneof![
        (0..3_usize).prop_map(Ask::Flag),
        Just(Ask::Both),
        Just(Ask::Heard),
        (0..3_usize).prop_map(Ask::Changed)
    ]
}

fn entry() -> impl Strategy<Value = Entry> {
    let (tick, few) = (|| 0..=LAST, || 0..4_usize);
    let form = prop_oneof![
        (ask(), option::of(tick())).prop_map(|(p, at)| Form::That(p, at)),
        ask().prop_map(Form::Always),
        ask().prop_map(Form::Never),
        ask().prop_map(Form::Eventually),
        (ask(), tick(), tick()).prop_map(|(p, a, b)| Form::First(p, a.min(b), a.max(b))),
        (ask(), ask(), few()).prop_map(|(p, q, within)| Form::Whenever(p, q, within)),
        vec(ask(), 1..5).prop_map(Form::InOrder),
        (ask(), few(), few()).prop_map(|(p, a, b)| Form::Count(p, a.min(b), a.max(b))),
        (ask(), few(), 1..6_usize).prop_map(|(p, most, per)| Form::CountPer(p, most, per)),
        ask().prop_map(Form::Unchanged),
    ];
    let end =
        || option::weighted(0.4, prop_oneof![tick().prop_map(End::At), ask().prop_map(End::When)]);
    (form, end(), end(), option::weighted(0.3, 0..14_usize))
        .prop_map(|(form, from, until, span)| Entry { form, from, until, span })
}

/// At one tick a second, a bare number of seconds is a tick. The first entry is on line 2.
fn scenario(table: &Table, entries: &[Entry]) -> String {
    let mut text = String::from("expect:\n");
    entries.iter().for_each(|entry| writeln!(text, "  - {{{}}}", entry.text()).unwrap());
    text += "actors:\n  bot:\n    position: [0, 0]\n    hearing: {range: 1}\n";
    text += "    facts: {f0: false, f1: false, f2: false}\nscript:\n";
    let bang = "noise: {name: bang, position: bot, radius: 1}";
    writeln!(text, "  - {{when: false, {bang}}}").unwrap();
    for (tick, [a, b, c]) in table.iter().enumerate() {
        let facts = format!("{{f0: {a}, f1: {b}, f2: {c}}}");
        writeln!(text, "  - {{at: {tick}, set: {{actor: bot, facts: {facts}}}}}").unwrap();
        if *c {
            writeln!(text, "  - {{at: {tick}, {bang}}}").unwrap();
        }
    }
    text + &format!("rate: 1\nduration: {LAST}\n")
}

proptest! {
    #![proptest_config(Config {
        cases: 30, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn every_form_and_window_agrees_with_a_plain_reading(
        table in vec(any::<[bool; 3]>(), LAST + 1),
        entries in vec(entry(), 1..300),
    ) {
        let ran = Project::new(&[("a.yaml", &scenario(&table, &entries))]).run("run a.yaml --format json");
        let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
        prop_assert!(ran.status < 2, "{}", ran.stdout);
        let failures = report["scenarios"][0]["failures"].as_array().unwrap().iter();
        let failed: BTreeMap<_, _> = failures.map(|it| (it["line"].as_u64().unwrap(), it)).collect();
        for (entry, line) in entries.iter().zip(2..) {
            let failure = failed.get(&line);
            prop_assert_eq!(failure.is_none(), entry.passes(&table), "{}: {:?}", entry.text(), failure);
        }
    }
}
