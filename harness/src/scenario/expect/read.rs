//! Reads an entry of `expect` or `invariants`.

use std::sync::Arc;

use stakeout_ai::expression::{self, Type};
use stakeout_ai::yaml::{Fields, Node, Place, Reader};
use stakeout_ai::{Error, Name, Tick, Time};

use super::names::Label;
use super::words::{Words, mentions_it};
use super::{Condition, Expectation, Form, Limits, Moment, Names, Term, Window};

/// Each form, and the keys that belong to it.
const FORMS: [(&str, &[&str]); 12] = [
    ("that", &["at"]),
    ("always", &[]),
    ("never", &[]),
    ("eventually", &[]),
    ("first", &["at", "between"]),
    ("whenever", &["then"]),
    ("in_order", &[]),
    ("count", &["exactly", "at_least", "at_most", "per"]),
    ("unchanged", &["tolerance"]),
    ("same", &["tolerance"]),
    ("states", &[]),
    ("route", &[]),
];

const SHARED_KEYS: [&str; 6] = ["from", "until", "for", "within", "each", "note"];

/// Every key that an entry can have.
pub(crate) fn keys() -> Vec<&'static str> {
    let mut keys = FORMS.map(|(form, _)| form).to_vec();
    for key in FORMS.iter().flat_map(|(_, keys)| *keys).chain(&SHARED_KEYS) {
        if !keys.contains(key) {
            keys.push(key);
        }
    }
    keys
}

/// Reads an expression of any type. `each` has the actors that `it` can stand for.
pub(crate) fn expression(
    reader: &mut Reader<'_>,
    node: &Node,
    names: &Names,
    each: Option<&[usize]>,
    wanted: Type,
) -> Option<Condition> {
    expression::read(reader, node, &mut Words::new(names, each.map(Arc::from)), wanted)
}

/// Reads an expression that is true or false.
pub(crate) fn condition(
    reader: &mut Reader<'_>,
    node: &Node,
    names: &Names,
    each: Option<&[usize]>,
) -> Option<Condition> {
    expression(reader, node, names, each, Type::Flag)
}

/// Reads one entry.
pub(crate) fn read(reader: &mut Reader<'_>, node: &Node, names: &Names) -> Option<Expectation> {
    let errors = reader.errors();
    let node = reader.resolve(node);
    if let Some(text) = node.text().filter(|_| !node.is_null()) {
        let help = format!("say when it must hold, as in `always: {text}`");
        reader.error(&node, "an expectation needs a form").fix(help);
        return None;
    }
    let fields = reader.fields(&node, "an expectation", &keys())?;
    let (key, value) = fields.one_of(reader, &FORMS.map(|(form, _)| form))?;
    refuse_strays(reader, &fields, key);
    let each = match fields.get("each") {
        Some(group) => Some(members(reader, group, names)?),
        None => None,
    };
    let words = Words::new(names, each.clone());
    let mut entry = EntryReader { reader, fields: &fields, names, words };
    let (form, window) = (entry.form(key, value), entry.window(key));
    let note = fields.read(reader, "note", Reader::text);
    let written = node.get(key).unwrap_or(value);
    let place = fields.key(key)?.place().through(written.place());
    let entry = Expectation { place, form: form?, window, each, note };
    let roots = || entry.conditions().map(Condition::root);
    if let Some(each) = fields.get("each").filter(|_| reader.errors() == errors)
        && !roots().any(mentions_it)
    {
        let is_hidden = roots().any(|root| root.has_term(&|term| *term == Term::It));
        refuse_unused_it(reader, each.place(), is_hidden);
    }
    (reader.errors() == errors).then_some(entry)
}

/// Reports an entry that is the same for every member of its `each`.
pub(crate) fn refuse_unused_it(reader: &mut Reader<'_>, at: &Place, is_hidden: bool) {
    let help = match is_hidden {
        true => {
            "inside `count`, `any` or `all`, `it` is the member of that group; use `it` outside them, or take `each` out"
        }
        false => "write `it` for the member, or take `each` out",
    };
    reader.error(at, "this entry never uses the `it` of its `each`").fix(help.to_owned());
}

fn refuse_strays(reader: &mut Reader<'_>, fields: &Fields, form: &str) {
    for (key, _) in fields.iter() {
        let owners: Vec<_> =
            FORMS.iter().filter(|(_, keys)| keys.contains(&key)).map(|(form, _)| *form).collect();
        if !owners.is_empty() && !owners.contains(&form) {
            let why = format!("goes with `{}`, not with `{form}`", owners.join("` or `"));
            fields.refuse(reader, &[key], &why);
        }
    }
}

fn members(reader: &mut Reader<'_>, node: &Node, names: &Names) -> Option<Arc<[usize]>> {
    match node.text().and_then(|name| names.scenario.group(name)) {
        Some(members) => reader.spend(node, members.len()).then(|| members.into()),
        None => reader.unknown(node, "group", names.groups()),
    }
}

struct EntryReader<'a, 'f> {
    reader: &'a mut Reader<'f>,
    fields: &'a Fields,
    names: &'a Names,
    words: Words<'a>,
}

impl EntryReader<'_, '_> {
    fn expression(&mut self, node: &Node, wanted: Type) -> Option<Condition> {
        expression::read(self.reader, node, &mut self.words, wanted)
    }

    fn condition(&mut self, node: &Node) -> Option<Condition> {
        self.expression(node, Type::Flag)
    }

    /// Reads a key that may be left out.
    fn optional<T>(&mut self, key: &str, read: fn(&mut Self, &Node) -> Option<T>) -> Option<T> {
        read(self, self.fields.get(key)?)
    }

    fn span(&mut self, node: &Node) -> Option<Tick> {
        Some(self.reader.time(node)?.to_ticks(self.names.rate))
    }

    fn instant(&mut self, node: &Node) -> Option<Tick> {
        let (tick, last) = (self.span(node)?, self.names.duration);
        if tick > last {
            let time = node.described();
            let message = format!("{time} is tick {tick}, past the run's last tick, {last}");
            self.reader.error(node, message).fix("make `duration` longer".to_owned());
        }
        (tick <= last).then_some(tick)
    }

    fn moment(&mut self, node: &Node) -> Option<Moment> {
        let is_time = node.text().is_some_and(|text| match text.parse::<Time>() {
            Ok(_) => true,
            Err(Error::Invalid { must_be, .. }) if must_be.contains("whole") => true,
            Err(_) => text.trim_start_matches('-').parse::<Time>().is_ok(),
        });
        match is_time {
            true => self.instant(node).map(Moment::At),
            false => self.condition(node).map(Moment::When),
        }
    }

    fn window(&mut self, form: &str) -> Window {
        let span_key = match form != "whenever" && self.fields.has("within") {
            true => {
                self.fields.refuse(self.reader, &["for"], "means what `within` does here");
                "within"
            }
            false => "for",
        };
        Window {
            from: self.optional("from", Self::moment),
            until: self.optional("until", Self::moment),
            span: self.optional(span_key, Self::span),
        }
    }

    fn form(&mut self, key: &str, value: &Node) -> Option<Form> {
        Some(match key {
            "that" => {
                let at = self.optional("at", Self::instant);
                Form::That(self.condition(value)?, at)
            }
            "always" => Form::Always(self.condition(value)?),
            "never" => Form::Never(self.condition(value)?),
            "eventually" => Form::Eventually(self.condition(value)?),
            "first" => {
                let ticks = self.first_ticks();
                Form::First(self.condition(value)?, ticks?)
            }
            "whenever" => {
                let within = self.optional("within", Self::span).unwrap_or(0);
                let then = self.fields.require(self.reader, "then", |_, then| Some(then.clone()));
                let then = then.and_then(|then| self.condition(&then));
                Form::Whenever { cause: self.condition(value)?, then: then?, within }
            }
            "in_order" => Form::InOrder(self.steps(value)?),
            "count" => {
                let limits = self.limits();
                Form::Count(self.condition(value)?, limits?)
            }
            "unchanged" => {
                let tolerance = self.tolerance();
                Form::Unchanged(self.expression(value, Type::Any)?, tolerance)
            }
            "same" => {
                if self.names.cases < 2 {
                    self.fields.refuse(self.reader, &["same"], "needs two or more `cases`");
                }
                let tolerance = self.tolerance();
                Form::Same(self.expression(value, Type::Any)?, tolerance)
            }
            "states" => Form::States(self.by_actor(value, Self::states)?),
            _ => Form::Route(self.by_actor(value, |entry, _, points| entry.points(points))?),
        })
    }

    fn first_ticks(&mut self) -> Option<[Tick; 2]> {
        let (key, node) = self.fields.one_of(self.reader, &["at", "between"])?;
        if key == "at" {
            return self.instant(node).map(|tick| [tick; 2]);
        }
        let ends =
            self.reader.pair(node, "two times, as in `[1s, 2s]`", |_, end| Some(end.clone()))?;
        let [earliest, latest] = ends.map(|end| self.instant(&end));
        match (earliest?, latest?) {
            (earliest, latest) if earliest <= latest => Some([earliest, latest]),
            _ => self.reader.fail(node, "`between` takes the earlier time first"),
        }
    }

    fn steps(&mut self, node: &Node) -> Option<Vec<Condition>> {
        let items = self.reader.list(node);
        if items.is_empty() {
            return self.reader.expected(node, "a list of expressions");
        }
        let steps: Vec<_> = items.iter().map(|item| self.condition(item)).collect();
        steps.into_iter().collect()
    }

    fn tolerance(&mut self) -> f64 {
        let read = |reader: &mut Reader<'_>, node: &Node| match node.to_number() {
            None if node.text().is_some_and(|text| text.parse::<Time>().is_ok()) => {
                Some(self.names.rate.seconds(reader.time(node)?.to_ticks(self.names.rate)))
            }
            _ => reader.length(node).and(node.to_number()),
        };
        self.fields.read(self.reader, "tolerance", read).unwrap_or(0.0)
    }

    fn limits(&mut self) -> Option<Limits> {
        let (fields, per) = (self.fields, self.optional("per", Self::span));
        let [exactly, at_least, at_most] = ["exactly", "at_least", "at_most"].map(|key| {
            fields
                .read(self.reader, key, |reader, node| reader.whole(node, 0..=u64::from(u32::MAX)))
        });
        if !fields.has("at_most") {
            fields.one_of(self.reader, &["exactly", "at_least", "at_most"])?;
            fields.refuse(self.reader, &["per"], "needs `at_most`");
        } else if fields.has("exactly") {
            fields.refuse(self.reader, &["at_most"], "can't stand beside `exactly`");
        }
        if per == Some(0) {
            return self.reader.expected(fields.get("per")?, "longer than zero");
        }
        if per.is_none() && at_least.zip(at_most).is_some_and(|(least, most)| least > most) {
            fields.refuse(self.reader, &["at_least"], "is more than `at_most`");
        }
        Some(Limits {
            at_least: exactly.or(at_least).unwrap_or(0),
            at_most: exactly.or(at_most),
            per,
        })
    }

    fn by_actor<T>(
        &mut self,
        node: &Node,
        read: fn(&mut Self, &Condition, &Node) -> Option<T>,
    ) -> Option<Vec<(Condition, T)>> {
        let Some(entries) = node.entries().filter(|entries| !entries.is_empty()) else {
            return self.reader.expected(node, "a map from an actor to a list");
        };
        let mut pair = |key: &Node, value: &Node| {
            let actor = self.expression(&Node::scalar(key, key.text()?), Type::Actor)?;
            let value = read(self, &actor, value)?;
            Some((actor, value))
        };
        let pairs: Vec<_> = entries.iter().map(|entry| pair(&entry.key, &entry.value)).collect();
        pairs.into_iter().collect()
    }

    fn states(&mut self, actor: &Condition, node: &Node) -> Option<Vec<Name>> {
        let known = self.words.labels(actor.root(), Label::TopState);
        let nested = self.words.labels(actor.root(), Label::State).unwrap_or_default();
        self.reader.each(node, |reader, item| {
            let state = reader.name(item)?;
            match &known {
                Some(known) if !known.contains(&state) && nested.contains(&state) => {
                    let message = format!("`{state}` is not a state of the top machine");
                    reader
                        .error(item, message)
                        .fix("ask with `entered` or `active`, which look at any depth".to_owned());
                    None
                }
                Some(known) if !known.contains(&state) => {
                    reader.unknown(item, "state", known.iter().map(|name| name.as_str()))
                }
                _ => Some(state),
            }
        })
    }

    fn points(&mut self, node: &Node) -> Option<Vec<Condition>> {
        let items = self.reader.point_nodes(node);
        if items.is_empty() {
            return self.reader.expected(node, "a list of points");
        }
        let points: Vec<_> = items.iter().map(|item| self.expression(item, Type::Point)).collect();
        points.into_iter().collect()
    }
}
