//! Reads an entry of `expect` or `invariants`.

use std::sync::Arc;

use stakeout_ai::expression::{self, Op, Type};
use stakeout_ai::yaml::keys::{self, *};
use stakeout_ai::yaml::{Fields, Node, Place, Reader, grouped};
use stakeout_ai::{Error, Name, Tick, Time};

use super::names::Label;
use super::words::{Words, mentions_it};
use super::{Condition, Expectation, Form, Limits, Margin, Moment, Names, Pairs, Term, Window};

keys! {
    pub(crate) EXPECTATION("expectation", "an expectation") { ..FORMS; ..KEYS; }
    KEYS {
        at = TIME, "The time, from the start of the run.";
        between = row(TIME), "The earliest and the latest time.";
        then = CONDITION, "What must follow `whenever`.";
        exactly: u64 = COUNT, "How often it must occur.";
        at_least: u64 = COUNT, "The fewest occurrences.";
        at_most: u64 = COUNT, "The most occurrences.";
        per = TIME, "Applies `at_most` to every span of this length.";
        tolerance = NUMBER.or(TIME), "How far values may differ (0).";
        from = TIME.or(CONDITION), "Opens the window at a time, or when this first holds.";
        until = TIME.or(CONDITION), "Closes the window at a time, or just before this first holds.";
        r#for = TIME, "Closes the window this long after it opens.";
        within = TIME, "The deadline of `then`; elsewhere the same as `for`.";
        each = TEXT, "Checks it for each member of this group, as `it`.";
        pairs = TEXT, "Checks it for each two members of this group, as `it` and `other`.";
        margin = NUMBER.or(TIME), "Fails it if it passes by less than this amount, or with less time to spare.";
        note: String = TEXT, "Shown when it fails.";
    }
}

const COUNT: keys::Type<u64> = Typed(WHOLE, |r, node| r.whole(node, 0..=u32::MAX.into()));

/// The keys that belong to a form, and what reads it.
type FormReader = (fn() -> Vec<Declaration>, fn(&mut EntryReader<'_, '_>, &Node) -> Option<Form>);

#[rustfmt::skip]
const FORMS: &[(Declaration, FormReader)] = &[
    (key!(that = CONDITION, "Holds `at` a time (the last tick)."), (|| vec![*KEYS.at], |it, node| {
        let at = it.optional(KEYS.at, EntryReader::instant);
        Some(Form::That(it.condition(node)?, at))
    })),
    (key!(always = CONDITION, "Holds in every tick of the window."),
        (Vec::new, |it, node| it.condition(node).map(Form::Always))),
    (key!(never = CONDITION, "Holds in no tick of the window."),
        (Vec::new, |it, node| it.condition(node).map(Form::Never))),
    (key!(eventually = CONDITION, "Holds in some tick of the window."),
        (Vec::new, |it, node| it.condition(node).map(Form::Eventually))),
    (key!(first = CONDITION, "First holds `at` a time, or `between` two."), (|| vec![*KEYS.at, *KEYS.between], |it, node| {
        let ticks = it.first_ticks();
        Some(Form::First(it.condition(node)?, ticks?))
    })),
    (key!(whenever = CONDITION, "Each time that this occurs, `then` holds `within` a time."), (|| vec![*KEYS.then], |it, node| {
        let within = it.optional(KEYS.within, EntryReader::span).unwrap_or(0);
        let then = KEYS.then.require(it.reader, it.fields).and_then(|then| it.condition(&then));
        Some(Form::Whenever { cause: it.condition(node)?, then: then?, within })
    })),
    (key!(in_order = list(CONDITION), "Each occurs, no earlier than the one before."),
        (Vec::new, |it, node| it.steps(node).map(Form::InOrder))),
    (key!(count = CONDITION, "Occurs `exactly`, `at_least` or `at_most` so often."),
        (|| vec![*KEYS.exactly, *KEYS.at_least, *KEYS.at_most, *KEYS.per], |it, node| {
        let limits = it.limits();
        Some(Form::Count(it.condition(node)?, limits?))
    })),
    (key!(unchanged = EXPRESSION, "Keeps one value through the window."), (|| vec![*KEYS.tolerance], |it, node| {
        let tolerance = it.tolerance();
        Some(Form::Unchanged(it.expression(node, Type::Any)?, tolerance))
    })),
    (SAME, (|| vec![*KEYS.tolerance], |it, node| {
        if it.names.cases < 2 {
            it.fields.refuse(it.reader, &[SAME], "needs two or more `cases`");
        }
        let tolerance = it.tolerance();
        Some(Form::Same(it.expression(node, Type::Any)?, tolerance))
    })),
    (key!(states = named(list(TEXT)), "The states that each actor's top machine enters, in order."),
        (Vec::new, |it, node| it.by_actor(node, EntryReader::states).map(Form::States))),
    (key!(route = named(POINTS), "The points of a route planned for each actor."),
        (Vec::new, |it, node| match it.names.origin.is_runtime() {
        true => it.by_actor(node, |it, _, points| it.points(points)).map(Form::Route),
        false => it.reader.fail(node, "only Stakeout's runtime can answer `route`, and a game reports none"),
    })),
];
const SAME: Declaration = key!(same = EXPRESSION, "Has the same value in all cases.");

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

/// Reads an expression in the `then` of a stand-in task that has these arguments.
pub(crate) fn of_call(
    reader: &mut Reader<'_>,
    node: &Node,
    names: &Names,
    each: Option<Arc<[usize]>>,
    arguments: &[Name],
    wanted: Type,
) -> Option<Condition> {
    let mut words = Words::new(names, each);
    words.arguments = Some(arguments);
    expression::read(reader, node, &mut words, wanted)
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
    let fields = EXPECTATION.fields(reader, &node)?;
    let (&(key, (_, read_form)), value) = fields.word(reader, FORMS)?;
    refuse_strays(reader, &fields, key.name);
    if fields.has(KEYS.each) {
        fields.refuse(reader, &[KEYS.pairs], "can't stand beside `each`");
    }
    let each = match fields.get(KEYS.each).or(fields.get(KEYS.pairs)) {
        Some(group) => Some(members(reader, group, names)?),
        None => None,
    };
    let mut words = Words::new(names, each.clone());
    words.has_other = fields.has(KEYS.pairs);
    let mut entry = EntryReader { reader, fields: &fields, names, words };
    let (form, window) = (read_form(&mut entry, value), entry.window(key.name));
    let note = KEYS.note.read(reader, &fields);
    let written = node.get(key.name).unwrap_or(value);
    let place = fields.key(key)?.place().through(written.place());
    let form = form?;
    let margin =
        fields.read(reader, KEYS.margin, |reader, node| margin(reader, node, &form, names));
    let mut entry = Expectation { place, form, window, each, pairs: None, note, margin };
    if let Some(node) = fields.get(KEYS.pairs).filter(|_| reader.errors() == errors) {
        entry.pairs = pairs(reader, node, &entry);
        let group = node.text().and_then(|name| names.group(name.into()));
        if group.zip(entry.each.as_ref()).is_some_and(|(all, first)| all.actors.len() > first.len())
        {
            reader
                .error(node, "`pairs` follows those who start in a group, and the script may add to this one")
                .fix("use a group that they are all in from the start".to_owned());
        }
    }
    let roots = || entry.conditions().map(Condition::root);
    if let Some(each) = fields.get(KEYS.each).filter(|_| reader.errors() == errors)
        && !roots().any(mentions_it)
    {
        let is_hidden = roots().any(|root| root.has_term(&|term| *term == Term::It));
        refuse_unused_it(reader, each.place(), is_hidden);
    }
    (reader.errors() == errors).then_some(entry)
}

fn pairs(reader: &mut Reader<'_>, node: &Node, entry: &Expectation) -> Option<Pairs> {
    const MOST: usize = 1_000_000;
    let roots = || entry.conditions().map(Condition::root);
    if !roots().any(mentions_it) || !roots().any(|it| it.has_term(&|term| *term == Term::Other)) {
        reader
            .error(node, "this entry does not use both `it` and `other`")
            .fix("for one member at a time, write `each`".to_owned());
    }
    let pairs = Pairs::of(entry);
    let checks = pairs.checks(entry.each.as_ref()?.len());
    if checks > MOST {
        let help = "any number will do for an `always`, `never` or `that` that compares `distance(it, other)` with a number, or forbids `it.sees(other)`";
        reader
            .error(
                node,
                format!("this makes {} pairs; the limit is {}", grouped(checks), grouped(MOST)),
            )
            .fix(help.to_owned());
    }
    Some(pairs)
}

fn margin(reader: &mut Reader<'_>, node: &Node, form: &Form, names: &Names) -> Option<Margin> {
    let is_time =
        node.to_number().is_none() && node.text().is_some_and(|it| it.parse::<Time>().is_ok());
    let number = match is_time {
        true => names.rate.seconds(reader.time(node)?.to_ticks(names.rate)),
        false => reader.length(node).and(node.to_number())?,
    };
    let mut compares_times = false;
    for condition in form.conditions() {
        let is_of_times = |it: &super::Subexpression| {
            matches!(it.op, Op::Compare(_)) && it.operands[0].kind == Type::Time
        };
        condition.root().walk(&mut |part| compares_times |= is_of_times(part));
    }
    let why = match form {
        Form::Eventually(_) | Form::Whenever { .. } | Form::First(..) | Form::InOrder(_)
            if is_time =>
        {
            return Some(Margin::Spare(number));
        }
        Form::First(..) | Form::InOrder(_) => {
            "this entry has a deadline, so its `margin` is a time, such as `0.25s`"
        }
        Form::That(..) | Form::Always(_) | Form::Never(_) if is_time && !compares_times => {
            "this entry has no deadline and compares no times, so its `margin` is a number"
        }
        Form::That(..)
        | Form::Always(_)
        | Form::Never(_)
        | Form::Eventually(_)
        | Form::Whenever { .. } => {
            return Some(Margin::Amount(number));
        }
        _ => {
            "`margin` goes with `that`, `always`, `never`, `eventually`, `first`, `whenever` or `in_order`"
        }
    };
    reader.fail(node, why)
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
    for key in KEYS.keys().into_iter().filter(|key| fields.has(key)) {
        let owners =
            FORMS.iter().filter(|(_, (own, _))| own().iter().any(|it| it.name == key.name));
        let owners: Vec<_> = owners.map(|(form, _)| form.name).collect();
        if !owners.is_empty() && !owners.contains(&form) {
            let why = format!("goes with `{}`, not with `{form}`", owners.join("` or `"));
            fields.refuse(reader, &[key], &why);
        }
    }
}

fn members(reader: &mut Reader<'_>, node: &Node, names: &Names) -> Option<Arc<[usize]>> {
    match node.text().and_then(|name| names.members(name)) {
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
    fn optional<T>(&mut self, key: Key, read: fn(&mut Self, &Node) -> Option<T>) -> Option<T> {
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
        let span_key = match form != "whenever" && self.fields.has(KEYS.within) {
            true => {
                self.fields.refuse(self.reader, &[KEYS.r#for], "means what `within` does here");
                KEYS.within
            }
            false => KEYS.r#for,
        };
        Window {
            from: self.optional(KEYS.from, Self::moment),
            until: self.optional(KEYS.until, Self::moment),
            span: self.optional(span_key, Self::span),
        }
    }

    fn first_ticks(&mut self) -> Option<[Tick; 2]> {
        let (_, node) = self.fields.one_of(self.reader, &[KEYS.at, KEYS.between])?;
        if self.fields.has(KEYS.at) {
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
        self.fields.read(self.reader, KEYS.tolerance, read).unwrap_or(0.0)
    }

    fn limits(&mut self) -> Option<Limits> {
        let (fields, per) = (self.fields, self.optional(KEYS.per, Self::span));
        let keys = [KEYS.exactly, KEYS.at_least, KEYS.at_most];
        let [exactly, at_least, at_most] = keys.map(|key| key.read(self.reader, fields));
        if !fields.has(KEYS.at_most) {
            fields.one_of(self.reader, &keys)?;
            fields.refuse(self.reader, &[KEYS.per], "needs `at_most`");
        } else if fields.has(KEYS.exactly) {
            fields.refuse(self.reader, &[KEYS.at_most], "can't stand beside `exactly`");
        }
        if per == Some(0) {
            return self.reader.expected(fields.get(KEYS.per)?, "longer than zero");
        }
        if per.is_none() && at_least.zip(at_most).is_some_and(|(least, most)| least > most) {
            fields.refuse(self.reader, &[KEYS.at_least], "is more than `at_most`");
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
