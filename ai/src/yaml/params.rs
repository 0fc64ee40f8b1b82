//! Parameters: `$name` standing for a value.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Entry, Kind, MAX_DEPTH, MAX_NODES, Node, Reader, grouped, is_name};
use crate::Name;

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
            for entry in unused.values() {
                reader.unknown::<()>(&entry.key, "parameter", declared.iter().copied());
            }
            reader.params.clone()
        })
    }

    /// The value of the parameter that a node names, or else the node.
    pub fn resolve(&mut self, node: &Node) -> Node {
        let name = node.text().and_then(|text| text.strip_prefix('$')).filter(|name| is_name(name));
        let Some(name) = name else { return node.clone() };
        if let Some(value) = self.params.get(name) {
            return value.clone().labelled(node.label());
        }
        let params = self.params.clone();
        self.unknown::<()>(&Node::scalar(node, name), "parameter", params.names());
        Node::invalid(node)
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
        let mut fill = |child| self.fill(child, depth + 1, left);
        Some(match node.kind() {
            Kind::List(items) => {
                Node::list(&node, items.iter().map(fill).collect::<Option<Vec<_>>>()?)
            }
            Kind::Map(entries) => {
                let entries = entries
                    .iter()
                    .map(|entry| Some(Entry { value: fill(&entry.value)?, ..entry.clone() }));
                Node::map(&node, entries.collect::<Option<Vec<_>>>()?)
            }
            Kind::Scalar(_) | Kind::Invalid => node.clone(),
        })
    }
}

fn mentions_parameter(node: &Node) -> bool {
    match node.kind() {
        Kind::Scalar(text) => text.starts_with('$'),
        Kind::List(items) => items.iter().any(mentions_parameter),
        Kind::Map(entries) => entries.iter().any(|entry| mentions_parameter(&entry.value)),
        Kind::Invalid => false,
    }
}
