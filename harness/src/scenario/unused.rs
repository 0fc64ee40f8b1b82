//! Parameters that `cases` or `vary` change and nothing uses, so that every run is the same one.

use std::collections::{BTreeMap, BTreeSet};

use stakeout_ai::yaml::{MapEntry, Node, NodeKind, Reader, closest, is_name};

use super::cases::Case;
use super::read;

/// Each case's parts are searched up to here, where a case chooses its own.
const MOST_MERGES: usize = 256;

/// `merged` is the file's tree, `root`, with the parts that it includes by default.
pub(super) fn refuse(reader: &mut Reader<'_>, root: &Node, merged: &Node, cases: &[Case]) {
    let mut unused = varied(cases);
    // A part's `vary` may be for the other files that include it.
    let declared = entries(merged.get("params"));
    let is_declared = |it: &&MapEntry| declared.iter().any(|other| other.name() == it.name());
    unused.extend(entries(root.get("vary")).iter().filter(is_declared).map(|entry| &entry.key));
    if unused.is_empty() {
        return;
    }
    let mut used = uses(merged, cases);
    if root.get("include").is_some_and(|paths| paths.to_string().contains('$')) {
        if cases.len() > MOST_MERGES {
            return;
        }
        root.get("include").inspect(|paths| add_mentions(paths, &mut used));
        for case in cases {
            let merged = reader.partly(|reader| read::merged(reader, root, case));
            used.extend(uses(&merged, std::slice::from_ref(case)));
        }
    }
    for key in unused {
        let Some(name) = key.text().filter(|name| !used.contains(*name)) else { continue };
        let help = match closest(name, used.iter().map(String::as_str)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("write `${name}` where it should count, or take it out"),
        };
        reader
            .error(key, format!("nothing uses `{name}`, so changing it changes nothing"))
            .fix(help);
    }
}

fn entries(node: Option<&Node>) -> &[MapEntry] {
    node.and_then(Node::entries).unwrap_or_default()
}

/// The key of each parameter that some two cases do not give alike.
fn varied(cases: &[Case]) -> Vec<&Node> {
    let mut seen = BTreeSet::new();
    let firsts = cases.iter().flat_map(|case| &case.params).filter(|it| seen.insert(it.name()));
    let varies = |first: &&MapEntry| {
        let is_alike = |it: &MapEntry| {
            it.name() == first.name() && it.value.place().text() == first.value.place().text()
        };
        !cases.iter().all(|case| case.params.iter().any(is_alike))
    };
    firsts.filter(varies).map(|entry| &entry.key).collect()
}

/// The parameters that reach the scenario: at once, or through a type or a parameter that does.
fn uses(merged: &Node, cases: &[Case]) -> BTreeSet<String> {
    let mut used = BTreeSet::new();
    let waits =
        |entry: &&MapEntry| ["params", "cases", "vary", "types"].iter().any(|it| entry.key.is(it));
    for entry in entries(Some(merged)).iter().filter(|entry| !waits(entry)) {
        add_mentions(&entry.value, &mut used);
    }
    taken_types(merged).into_iter().for_each(|node| add_mentions(node, &mut used));
    let ranges = entries(merged.get("vary"));
    let values = entries(merged.get("params")).iter().chain(ranges);
    let mut formulas = Vec::new();
    let mut seen = BTreeSet::new();
    for entry in values.chain(cases.iter().flat_map(|case| &case.params)) {
        let mut mentions = BTreeSet::new();
        let place = entry.value.place();
        if seen.insert((entry.name(), place.path(), place.range().start)) {
            add_mentions(&entry.value, &mut mentions);
        }
        formulas.extend((!mentions.is_empty()).then_some((entry.name(), mentions)));
    }
    // A default mostly names those before it, so from the last one back a pass or two will do.
    loop {
        let before = used.len();
        for (name, mentions) in formulas.iter_mut().rev() {
            if used.contains(*name) {
                used.extend(std::mem::take(mentions));
            }
        }
        if used.len() == before {
            return used;
        }
    }
}

/// The settings of the types that actors take, or of all where a parameter may choose among them.
fn taken_types(merged: &Node) -> Vec<&Node> {
    let (Some(types), Some(actors)) = (merged.get("types"), merged.get("actors")) else {
        return Vec::new();
    };
    let by_name: BTreeMap<_, _> =
        entries(Some(types)).iter().map(|entry| (entry.name(), &entry.value)).collect();
    let mut open: Vec<_> = entries(Some(actors)).iter().map(|entry| &entry.value).collect();
    let (mut taken, mut names) = (Vec::new(), BTreeSet::new());
    let is_parameter = |node: &Node| node.text().is_some_and(|text| text.contains('$'));
    if is_parameter(types) || is_parameter(actors) {
        return vec![types];
    }
    while let Some(settings) = open.pop() {
        let name = settings.get("type");
        if is_parameter(name.unwrap_or(settings)) {
            return vec![types];
        }
        let new = name.and_then(Node::text).filter(|name| names.insert(*name));
        let new = new.and_then(|name| by_name.get(name).copied());
        taken.extend(new);
        open.extend(new);
    }
    taken
}

/// Adds each `$name` in the tree, but for those of a brain that declares its own.
pub(super) fn add_mentions(node: &Node, names: &mut BTreeSet<String>) {
    match node.kind() {
        NodeKind::Scalar(text) => {
            let ends_name = |c: char| c != '-' && !is_name(c.encode_utf8(&mut [0; 4]));
            let found = text.split('$').skip(1).filter_map(|rest| rest.split(ends_name).next());
            names.extend(found.map(|name| name.trim_end_matches('-').to_owned()));
        }
        NodeKind::List(items) => items.iter().for_each(|item| add_mentions(item, names)),
        NodeKind::Map(all) => {
            for MapEntry { key, value, .. } in all {
                add_mentions(key, names);
                let Some(own) = value.get("params").filter(|_| key.is("brain")) else {
                    add_mentions(value, names);
                    continue;
                };
                let mut inside = BTreeSet::new();
                add_mentions(value, &mut inside);
                entries(Some(own)).iter().for_each(|entry| _ = inside.remove(entry.name()));
                names.extend(inside);
                add_mentions(own, names);
            }
        }
        NodeKind::Invalid => {}
    }
}
