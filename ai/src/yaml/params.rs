//! Parameters: `$name` standing for a value.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{MAX_DEPTH, MAX_NODES, MapEntry, Node, NodeKind, Reader, grouped, is_name};
use crate::words::{is_name_character, word_length};
use crate::{Name, Time};

/// The value of each parameter in scope. No value holds a parameter itself.
#[derive(Clone, Debug, Default)]
pub struct Params(Arc<BTreeMap<&'static str, Node>>);

impl Params {
    /// The value of one.
    pub fn get(&self, name: &str) -> Option<&Node> {
        self.0.get(name)
    }

    /// Adds one, or replaces it.
    pub fn set(&mut self, name: Name, value: Node) {
        Arc::make_mut(&mut self.0).insert(name.as_str(), value);
    }

    /// Each name and value, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Node)> {
        self.0.iter().map(|(name, value)| (*name, value))
    }

    /// Each name, in order.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.keys().copied()
    }
}

impl Reader<'_> {
    /// The parameters in scope.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// Reads with these parameters in scope, and no others.
    pub fn with_params<T>(&mut self, params: Params, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.params, params);
        let value = read(self);
        self.params = outer;
        value
    }

    /// The scope inside a file or brain that declares `defaults`, the map under its `params`: the
    /// present scope and those, each replaced by its entry in `given`, which must already have
    /// been [filled](Self::filled). A default may use the parameters declared before it.
    pub fn declare(&mut self, defaults: Option<&Node>, given: Option<&Node>) -> Params {
        self.with_params(self.params.clone(), |reader| {
            let mut named =
                |node: Option<&Node>| node.map_or(Vec::new(), |node| reader.named(node));
            let given = named(given);
            let mut unused: BTreeMap<_, _> =
                given.iter().map(|(name, entry)| (*name, entry)).collect();
            let (mut declared, mut left) = (Vec::new(), MAX_NODES);
            for entry in defaults.and_then(|node| reader.entries(node)).unwrap_or_default() {
                let Some(name) = reader.name(&entry.key) else { continue };
                let value = unused.remove(&name).map_or(&entry.value, |given| &given.value);
                let value = reader.filled_within(value, &mut left);
                reader.params.set(name, value);
                declared.push(name.as_str());
            }
            // A formula may name later ones too. Each pass doubles the length of chain that is known.
            for name in declared.repeat(4) {
                if let Some(value) = reader.params.get(name).filter(|it| mentions_parameter(it)) {
                    let value = reader.filled_within(&value.clone(), &mut left);
                    reader.params.set(name.into(), value);
                }
            }
            for entry in unused.values() {
                reader.unknown::<()>(&entry.key, "parameter", declared.iter().copied());
            }
            reader.params.clone()
        })
    }

    /// The value of the parameter that a node names, or else the node. A parameter that is a
    /// number may have a sign or a unit of time: `-$n`, `$n ticks`.
    pub fn resolve(&mut self, node: &Node) -> Node {
        let text = node.text().unwrap_or_default();
        if !self.spend(node, 1 + text.len() / 64) {
            return Node::invalid(node);
        }
        let Some(Mention { negated, name, unit }) = Mention::of(text) else { return node.clone() };
        let Some(value) = self.params.get(name) else {
            let params = self.params.clone();
            self.unknown::<()>(&Node::scalar(node, name), "parameter", params.names());
            return Node::invalid(node);
        };
        let value = match value.to_number() {
            _ if (!negated && unit.is_empty()) || value.is_invalid() => value.clone(),
            Some(number) if negated => Node::scalar(node, &format!("{}{unit}", 0.0 - number)),
            Some(_) => Node::scalar(node, &format!("{value}{unit}")),
            None => node.clone(),
        };
        value.labelled(node.label())
    }

    /// The node with its parameters filled in at every depth, to be handed to another scope.
    pub fn filled(&mut self, node: &Node) -> Node {
        self.filled_within(node, &mut { MAX_NODES })
    }

    /// `left` is how many more nodes parameters may bring in.
    fn filled_within(&mut self, node: &Node, left: &mut usize) -> Node {
        if !mentions_parameter(node) {
            return node.clone();
        }
        self.fill(node, 0, left).unwrap_or_else(|| {
            let limit = grouped(MAX_NODES);
            let past = format!("the limit of {limit} nodes or {MAX_DEPTH} levels of nesting");
            self.error(node, format!("parameters expand this past {past}"));
            Node::invalid(node)
        })
    }

    fn fill(&mut self, node: &Node, depth: usize, left: &mut usize) -> Option<Node> {
        *left = left.checked_sub(1).filter(|_| depth <= MAX_DEPTH)?;
        let node = self.resolve(node);
        if let Some(text) = node.text().filter(|text| is_formula(text)) {
            // In another scope its names could mean something else.
            let text_of = |name: &str| self.params.get(name).map(Node::to_string);
            return Some(Node::scalar(&node, &written_out(text, text_of, left)?));
        }
        let mut fill = |child| self.fill(child, depth + 1, left);
        Some(match node.kind() {
            NodeKind::List(items) => {
                Node::list(&node, items.iter().map(fill).collect::<Option<Vec<_>>>()?)
            }
            NodeKind::Map(entries) => {
                let entries = entries
                    .iter()
                    .map(|entry| Some(MapEntry { value: fill(&entry.value)?, ..entry.clone() }));
                Node::map(&node, entries.collect::<Option<Vec<_>>>()?)
            }
            NodeKind::Scalar(_) | NodeKind::Invalid => node.clone(),
        })
    }
}

/// A value that is one parameter.
struct Mention<'a> {
    negated: bool,
    name: &'a str,
    /// Empty, or a unit of time with the space before it.
    unit: &'a str,
}

impl<'a> Mention<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let rest = text.strip_prefix('$').or_else(|| text.strip_prefix("-$"))?;
        let (name, unit) = rest.split_at(rest.find(' ').unwrap_or(rest.len()));
        let is_whole = unit.is_empty() || format!("0{unit}").parse::<Time>().is_ok();
        (is_name(name) && is_whole).then_some(Self { negated: text.starts_with('-'), name, unit })
    }
}

/// The text with each parameter that has a text of its own written out, unless that takes more than
/// the bytes `left`.
fn written_out(
    text: &str,
    text_of: impl Fn(&str) -> Option<String>,
    left: &mut usize,
) -> Option<String> {
    let mut parts = text.split('$');
    let mut written = parts.next()?.to_owned();
    for part in parts {
        let (name, rest) = part.split_at(word_length(part));
        let value = match text_of(name) {
            Some(value) if value.chars().all(|it| is_name_character(it) || it == '.') => value,
            Some(value) => format!("({value})"),
            None => format!("${name}"),
        };
        *left = left.checked_sub(value.len())?;
        written.extend([value.as_str(), rest]);
    }
    Some(written)
}

/// Whether a value may have a parameter in it. One of several lines is a map, and no expression.
fn is_formula(text: &str) -> bool {
    text.contains('$') && !text.trim_end().contains('\n')
}

fn mentions_parameter(node: &Node) -> bool {
    match node.kind() {
        NodeKind::Scalar(text) => is_formula(text),
        NodeKind::List(items) => items.iter().any(mentions_parameter),
        NodeKind::Map(entries) => entries.iter().any(|entry| mentions_parameter(&entry.value)),
        NodeKind::Invalid => false,
    }
}
