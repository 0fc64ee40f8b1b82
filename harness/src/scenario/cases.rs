//! The runs that one file asks for.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::sync::Arc;

use stakeout_ai::yaml::{MapEntry, Node, NodeKind, Params, Reader, grouped};

use super::unused::add_mentions;
use crate::game::Log;
use crate::text::{path_text, printable};

const MAX_CASES: usize = 10_000;
const LONGEST_VALUE: usize = 60;

/// The parameters of one run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    /// What tells it from the others, if the file has `cases`.
    pub(crate) label: Option<String>,
    /// They take the place of the file's defaults.
    pub(crate) params: Vec<MapEntry>,
    /// The log that it judges.
    pub(crate) log: Option<Arc<Log>>,
}

impl Case {
    /// The file's parameters, with this case's values.
    pub(super) fn scope(&self, reader: &mut Reader<'_>, root: &Node) -> Params {
        let defaults =
            root.get("params").and_then(|node| reader.entries(&node.clone().labelled("params")));
        let mut entries = defaults.unwrap_or_default();
        let mut undeclared = Vec::new();
        for given in &self.params {
            match entries.iter_mut().find(|entry| entry.name() == given.name()) {
                Some(entry) => *entry = given.clone(),
                None => undeclared.push(given.clone()),
            }
        }
        undeclared.append(&mut entries);
        reader.declare(Some(&Node::map(root, undeclared)), None)
    }
}

/// Each case of a file: one with no parameters of its own if it has no `cases`, and none if
/// they are invalid.
pub(super) fn read(reader: &mut Reader<'_>, root: &Node) -> Vec<Case> {
    let Some(node) = root.get("cases") else { return vec![Case::default()] };
    let node = node.clone().labelled("cases");
    let sets = match node.kind() {
        NodeKind::Map(axes @ [_, ..]) => combinations(reader, &node, axes),
        NodeKind::List(items @ [_, ..]) => within_limit(reader, &node, items.len() as u128)
            .map(|()| items.iter().filter_map(|item| reader.entries(item)).collect()),
        _ => reader.expected(&node, "a list of parameter maps, or a map of lists"),
    };
    let sets: Vec<Vec<MapEntry>> = sets.unwrap_or_default();
    check_names(reader, root, &sets);
    let mut labels = BTreeSet::new();
    let case = |(params, number): (Vec<MapEntry>, usize)| {
        let mut label = label(&params);
        if !labels.insert(label.clone()) {
            label += &format!(" #{number}");
        }
        Case { label: Some(label), params, log: None }
    };
    sets.into_iter().zip(1..).map(case).collect()
}

/// Each of the cases for each of the logs, if there are any.
pub(super) fn with_logs(
    reader: &mut Reader<'_>,
    root: &Node,
    cases: Vec<Case>,
    logs: &[Arc<Log>],
) -> Vec<Case> {
    let count = cases.len() as u128 * logs.len() as u128;
    if logs.is_empty() || within_limit(reader, root, count).is_none() {
        return cases;
    }
    let pairs = logs.iter().flat_map(|log| cases.iter().map(move |case| (log, case)));
    let case = |(log, case): (&Arc<Log>, &Case)| {
        let path = printable(&path_text(&log.path)).into_owned();
        let label = case.label.as_ref().map_or(path.clone(), |label| format!("{path}, {label}"));
        Case { label: Some(label), params: case.params.clone(), log: Some(Arc::clone(log)) }
    };
    pairs.map(case).collect()
}

fn within_limit(reader: &mut Reader<'_>, node: &Node, count: u128) -> Option<()> {
    if count <= MAX_CASES as u128 {
        return Some(());
    }
    let count = if count == u128::MAX { "too many".into() } else { grouped(count) };
    reader.fail(node, format!("this makes {count} cases; the limit is {}", grouped(MAX_CASES)))
}

/// One set for each way to pick a value of every parameter. The last changes fastest.
fn combinations(
    reader: &mut Reader<'_>,
    node: &Node,
    axes: &[MapEntry],
) -> Option<Vec<Vec<MapEntry>>> {
    fn values(axis: &MapEntry) -> &[Node] {
        axis.value.items().unwrap_or(std::slice::from_ref(&axis.value))
    }
    if let Some(empty) = axes.iter().find(|axis| values(axis).is_empty()) {
        return reader.fail(&empty.value, "a parameter with no values makes no cases");
    }
    let count =
        axes.iter().fold(1_u128, |count, axis| count.saturating_mul(values(axis).len() as u128));
    within_limit(reader, node, count)?;
    let size = count * axes.len() as u128;
    if size > stakeout_ai::yaml::MAX_NODES as u128 {
        let limit = grouped(stakeout_ai::yaml::MAX_NODES);
        return reader
            .fail(node, format!("cases expand to {} nodes; the limit is {limit}", grouped(size)));
    }
    let set = |index: usize| {
        let mut stride = count as usize;
        let pick = |axis: &MapEntry| {
            stride /= values(axis).len();
            MapEntry::new(
                axis.key.clone(),
                values(axis)[index / stride % values(axis).len()].clone(),
            )
        };
        axes.iter().map(pick).collect()
    };
    Some((0..count as usize).map(set).collect())
}

/// A case may give a parameter that has no default, but one that nothing uses is a slip.
fn check_names(reader: &mut Reader<'_>, root: &Node, sets: &[Vec<MapEntry>]) {
    let declared = root.get("params").and_then(Node::entries).unwrap_or_default();
    let mut known: BTreeSet<_> = declared.iter().map(|entry| entry.name().to_owned()).collect();
    add_mentions(root, &mut known);
    for entry in sets.iter().flatten().filter(|entry| !known.contains(entry.name())) {
        reader.unknown::<()>(&entry.key, "parameter", known.iter().map(String::as_str));
    }
}

fn label(params: &[MapEntry]) -> String {
    let part = |entry: &MapEntry| {
        let mut value = Start(String::new());
        _ = write!(value, "{}", entry.value);
        let Start(value) = value;
        let mut words = value.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some((end, _)) = words.char_indices().nth(LONGEST_VALUE) {
            words.replace_range(end.., "…");
        }
        format!("{}={words}", entry.name())
    };
    let parts: Vec<_> = params.iter().map(part).collect();
    if parts.is_empty() { "defaults".to_owned() } else { parts.join(", ") }
}

/// Takes as much of a value as a label could show, since a large one may stand in every case.
struct Start(String);

impl Write for Start {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = 64 * LONGEST_VALUE - self.0.len();
        self.0 += &text[..text.floor_char_boundary(room)];
        if text.len() > room { Err(fmt::Error) } else { Ok(()) }
    }
}
