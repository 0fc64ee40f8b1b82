//! How facts are declared: in a brain, an actor or a squad.

use crate::brain::words_of;
use crate::yaml::keys::*;
use crate::yaml::{Node, Reader, is_name};
use crate::{Name, Time, Value};

keys! {
    FACT("fact", "a fact") {
        value = VALUE, "Its first value.";
        one_of: Vec<Name> = list(TEXT).by(words), "The words that it can hold. It starts as the first.";
        ..RENAMED;
    }
    pub(super) RENAMED {
        was: Vec<Name> = list(TEXT).by(|r, node| r.names(node)), "The names that it had before, by which an older save knows it.";
    }
}

/// How a fact is declared.
pub(crate) const FIRST_VALUE: Schema =
    Schema::Alias("first_value", || FLAG.or(NUMBER).or(POINT).or(FACT));

/// What declarations say besides first values: each fact with an old name, and with a word.
#[derive(Default)]
pub(crate) struct FactNotes {
    pub(crate) renamed: Vec<(Name, Name)>,
    pub(crate) words: Vec<(Name, Name)>,
}

/// Reads a map from the names of facts to their values.
pub(crate) fn read_facts(
    r: &mut Reader<'_>,
    node: &Node,
    notes: &mut FactNotes,
) -> Vec<(Name, Value)> {
    let entries = r.named(node).into_iter();
    entries.filter_map(|(name, it)| Some((name, fact(r, name, &it.value, false, notes)?))).collect()
}

/// A first value, perhaps with the fact's words and old names.
pub(super) fn fact(
    r: &mut Reader<'_>,
    name: Name,
    node: &Node,
    in_brain: bool,
    notes: &mut FactNotes,
) -> Option<Value> {
    let value = |r: &mut Reader<'_>, node: &Node, all: &[(Name, Name)]| match words_of(name, all)
        .find(|word| node.text() == Some(word.as_str()))
    {
        Some(word) => Some(word.into()),
        None if words_of(name, all).next().is_none() => fact_value(r, node, in_brain),
        None => {
            r.unknown(node, &format!("word of `{name}`"), words_of(name, all).map(Name::as_str))
        }
    };
    if !node.is_map() {
        return value(r, node, &notes.words);
    }
    let fields = FACT.fields(r, node)?;
    let was = RENAMED.was.read(r, &fields).unwrap_or_default();
    notes.renamed.extend(was.into_iter().map(|old| (name, old)));
    let words = FACT.one_of.read(r, &fields).unwrap_or_default();
    notes.words.extend(words.iter().map(|word| (name, *word)));
    match fields.has(FACT.one_of) && !fields.has(FACT.value) {
        true => words.first().map(|word| (*word).into()),
        false => fields.require(r, FACT.value, |r, node| value(r, node, &notes.words)),
    }
}

fn words(r: &mut Reader<'_>, node: &Node) -> Option<Vec<Name>> {
    let words = r.each(node, |r, word| match word.to_number() {
        Some(_) => r.expected(word, "a word"),
        None => r.name(word),
    })?;
    if words.is_empty() { r.expected(node, "a list of words") } else { Some(words) }
}

fn fact_value(r: &mut Reader<'_>, node: &Node, in_brain: bool) -> Option<Value> {
    if node.is_null() || node.is("none") {
        Some(Value::None)
    } else if let Some(flag) = node.to_flag() {
        Some(flag.into())
    } else if node.to_number().is_some() {
        r.number(node).map(Value::from)
    } else if node.is_list() || node.text().is_some_and(|name| r.place(name).is_some()) {
        r.point(node).map(Value::from)
    } else if let Some(seconds) = node.text().and_then(seconds) {
        Some(seconds.into())
    } else if in_brain && node.text().is_some_and(is_name) {
        let help = "for a word, write `{one_of: […]}`; for an actor, start it as `none` here and name it under the actor's `facts`";
        let must_be = "a flag, a number, a point or `none`";
        let message = format!("a brain's fact must start as {must_be}, not {}", node.described());
        r.error(node, message).fix(help.to_owned());
        None
    } else {
        r.expected(node, "a flag, a number, a point or `none`")
    }
}

/// The number that a time in seconds or milliseconds stands for.
fn seconds(text: &str) -> Option<f64> {
    text.parse::<Time>().ok()?.to_string().strip_suffix('s')?.parse().ok()
}
