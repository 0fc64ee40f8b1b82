//! Follows an edit's path, refuses what cannot be done, and chooses the splices.

use std::collections::BTreeSet;

use super::text::{BREAKS, SPACES, Splice, Text, delete, put};
use super::tree::{Child, Document, Kind, MAX_DEPTH, Node, Style, too_deep};
use super::written::{quoted, respelled, scalar};
use super::{Edit, Step, Written, block, flow};

type Planned = Result<Vec<Splice>, String>;

/// The last node of a path that exists.
struct Place<'a> {
    text: Text<'a>,
    document: &'a Document,
    path: &'a [Step],
    node: &'a Node,
    parent: Option<(&'a Node, usize)>,
    /// The keys of the path that are not there.
    missing: Vec<&'a str>,
}

pub(super) fn splices(text: Text<'_>, document: &Document, edit: &Edit) -> Planned {
    let place = Place::find(text, document, edit.path())?;
    match edit {
        Edit::Set { value, .. } if place.missing.is_empty() => {
            place.refuse_used(place.node.nodes())?;
            Ok(place.replace(&value.spelled(place.in_flow())?))
        }
        Edit::Set { value, .. } => place.add_key(|in_flow| value.spelled(in_flow)),
        Edit::Insert { index, value, .. } => place.insert(*index, value),
        Edit::Remove { .. } => place.remove(),
        Edit::Rename { to, .. } => place.rename(to),
        Edit::Move { to, .. } => place.shift(*to),
    }
}

fn named(path: &[Step]) -> String {
    let steps = path.iter().map(|step| match step {
        Step::Index(index) => format!("[{index}]"),
        Step::Key(key) => format!(".{key}"),
    });
    match steps.collect::<String>().as_str() {
        "" => "the document".to_owned(),
        name => format!("`{}`", name.strip_prefix('.').unwrap_or(name)),
    }
}

/// The names of the anchors in some children, and those of the anchors and the aliases.
fn anchors(children: &[Child]) -> [BTreeSet<&str>; 2] {
    let nodes = || children.iter().flat_map(Child::nodes);
    let anchors = || nodes().filter_map(|it| Some(it.anchor.as_ref()?.1.as_str()));
    let aliases = nodes().filter(|it| it.kind == Kind::Alias).filter_map(|it| it.text.get(1..));
    [anchors().collect(), anchors().chain(aliases).collect()]
}

impl<'a> Place<'a> {
    fn find(text: Text<'a>, document: &'a Document, path: &'a [Step]) -> Result<Self, String> {
        if path.len() > MAX_DEPTH {
            return Err(too_deep());
        }
        let node = &document.root;
        let mut place = Self { text, document, path, node, parent: None, missing: Vec::new() };
        for (depth, step) in path.iter().enumerate() {
            place.enter()?;
            let node = place.node;
            let kind = if place.missing.is_empty() { node.kind } else { Kind::Null };
            let index = match (step, kind) {
                (Step::Index(index), Kind::List) if *index < node.children.len() => *index,
                (Step::Key(key), Kind::Map | Kind::Null) => {
                    let Some(index) = node.position(key).filter(|_| kind == Kind::Map) else {
                        place.missing.push(key);
                        continue;
                    };
                    index
                }
                (Step::Key(_), _) => {
                    return Err(format!("No map is at {}.", named(&path[..depth])));
                }
                _ => return Err(format!("There is no {}.", named(&path[..=depth]))),
            };
            (place.node, place.parent) = (&node.children[index].value, Some((node, index)));
        }
        Ok(place)
    }

    fn enter(&self) -> Result<(), String> {
        if self.node.kind == Kind::Alias {
            let alias = &self.node.text;
            return Err(format!("The path goes through the alias `{alias}`, so edit the text."));
        }
        self.refuse_used([self.node])
    }

    fn refuse_used(&self, nodes: impl IntoIterator<Item = &'a Node>) -> Result<(), String> {
        let mut anchors = nodes.into_iter().filter_map(|it| it.anchor.as_ref());
        anchors.find(|(id, _)| self.document.used.contains(id)).map_or(Ok(()), |(_, name)| {
            Err(format!("This would also change the alias `*{name}`, so edit the text."))
        })
    }

    fn in_flow(&self) -> bool {
        self.parent.is_some_and(|(parent, _)| parent.style != Style::Block)
    }

    fn child(&self) -> Option<&'a Child> {
        self.parent.map(|(parent, index)| &parent.children[index])
    }

    fn existing(&self) -> Result<(&'a Node, usize), String> {
        if !self.missing.is_empty() {
            return Err(format!("There is no {}.", named(self.path)));
        }
        self.parent.ok_or_else(|| "The whole document is not an entry or an item.".to_owned())
    }

    fn replace(&self, new: &str) -> Vec<Splice> {
        let (text, node) = (self.text, self.node);
        let key = self.child().and_then(|child| child.key.as_ref());
        let mut splices = if node.style == Style::Block {
            block::replace(text, node, new)
        } else if !node.span.is_empty() {
            vec![(node.span.clone(), new.to_owned())]
        } else if self.parent.is_none() {
            self.fill_document(new)
        } else if key.is_some_and(|key| key.span.end == node.lead) {
            vec![put(node.open, format!(": {new}"))]
        } else {
            vec![put(node.open, format!(" {new}"))]
        };
        // The old value's tag would change what the new one means.
        splices.extend(node.is_tagged.then(|| delete(node.lead..node.open)));
        splices
    }

    /// Writes the first lines of a null document, under its comments.
    fn fill_document(&self, new: &str) -> Vec<Splice> {
        let (text, span) = (self.text, self.node.span.clone());
        if !span.is_empty() && text.starts_line(span.start) {
            return vec![(span, new.to_owned())];
        }
        let (at, newline) = (text.token(span.end), text.newline());
        let gap = if at == 0 || text.get(0..at).ends_with(BREAKS) { "" } else { newline };
        vec![delete(span), put(at, format!("{gap}{new}{newline}"))]
    }

    /// Adds the missing keys. `value` is told whether it stands between brackets.
    fn add_key(&self, value: impl Fn(bool) -> Result<String, String>) -> Planned {
        let is_document = self.parent.is_none() && self.node.kind == Kind::Null;
        let in_flow = !is_document && self.node.style != Style::Block;
        let mut entry = value(in_flow || self.missing.len() > 1)?;
        for (depth, key) in self.missing.iter().enumerate().rev() {
            let gap = if entry.starts_with(BREAKS) { "" } else { " " };
            entry = match depth {
                0 => format!("{}:{gap}{entry}", scalar(key, in_flow)),
                _ => format!("{{{}: {entry}}}", scalar(key, true)),
            };
        }
        let end = self.node.children.len();
        Ok(match self.node.kind {
            _ if is_document => self.fill_document(&entry),
            Kind::Null => self.replace(&format!("{{{entry}}}")),
            _ if in_flow => flow::add(self.text, self.node, end, &entry),
            _ => block::add(self.text, self.node, end, &entry),
        })
    }

    /// A new line with the only item of a top-level list, indented like the other lists there.
    fn first_item(&self, value: &Written) -> Result<String, String> {
        let root = &self.document.root;
        let blocks = root.children.iter().map(|it| &it.value).filter(|it| it.style == Style::Block);
        let like = blocks.filter(|it| it.is_collection()).min_by_key(|it| it.kind != Kind::List);
        let indent = match like {
            Some(like) => self.text.indent(like.span.start),
            None if root.kind == Kind::Null => "  ".to_owned(),
            None => self.text.indent(root.span.start) + "  ",
        };
        Ok(format!("{}{indent}- {}", self.text.newline(), value.spelled(false)?))
    }

    fn insert(&self, index: Option<usize>, value: &Written) -> Planned {
        self.enter()?;
        let (text, node) = (self.text, self.node);
        let count = match node.kind {
            _ if !self.missing.is_empty() => 0,
            Kind::List | Kind::Null => node.children.len(),
            _ => 1,
        };
        let index = index.unwrap_or(count);
        if index > count {
            return Err(format!("Index {index} is past the end of {}.", named(self.path)));
        }
        let (in_block, in_flow) = (value.spelled(false)?, value.spelled(true)?);
        if !self.missing.is_empty() {
            return self.add_key(|is_flow| match self.path {
                [_] if !is_flow => self.first_item(value),
                _ => Ok(format!("[{in_flow}]")),
            });
        }
        Ok(match (node.kind, node.style) {
            (Kind::List, Style::Block) => block::add(text, node, index, &format!("- {in_block}")),
            (Kind::List, _) => flow::add(text, node, index, &in_flow),
            (Kind::Null, _) if self.path.is_empty() => self.fill_document(&format!("- {in_block}")),
            (Kind::Null, _) if matches!(self.path, [Step::Key(_)]) && !self.in_flow() => {
                let item = put(text.line_end(node.span.end), self.first_item(value)?);
                vec![delete(node.lead..node.span.end), item]
            }
            (Kind::Null, _) => self.replace(&format!("[{in_flow}]")),
            (_, Style::Block) => {
                let owner = self.child().map_or(0, |child| child.span.start);
                block::wrap(text, node, owner, &in_block, index == 0)
            }
            _ => {
                let start = if node.is_tagged { text.token(node.lead) } else { node.span.start };
                let range = start..node.span.end;
                let old = respelled(node, true).unwrap_or_else(|| text.get(range.clone()).into());
                let (first, second) = if index == 0 { (in_flow, old) } else { (old, in_flow) };
                vec![(range, format!("[{first}, {second}]"))]
            }
        })
    }

    fn remove(&self) -> Planned {
        let (parent, index) = self.existing()?;
        self.refuse_used(parent.children[index].nodes())?;
        let remove = if self.in_flow() { flow::remove } else { block::remove };
        Ok(remove(self.text, parent, index, if parent.kind == Kind::Map { "{}" } else { "[]" }))
    }

    fn rename(&self, to: &str) -> Planned {
        let (parent, index) = self.existing()?;
        let key = parent.children[index].key.as_ref().ok_or("An item of a list has no key.")?;
        self.refuse_used([key])?;
        // In `{"a":1}` only the quotes part the key from its value.
        let is_tight =
            !self.node.span.is_empty() && !self.text.from(self.node.lead).starts_with(SPACES);
        match parent.position(to) {
            Some(_) if key.text == to => Ok(Vec::new()),
            Some(_) => Err(format!("The key `{to}` is already taken.")),
            None if is_tight => Ok(vec![(key.span.clone(), quoted(to))]),
            None => Ok(vec![(key.span.clone(), scalar(to, self.in_flow()))]),
        }
    }

    fn shift(&self, to: usize) -> Planned {
        let (parent, from) = self.existing()?;
        if to >= parent.children.len() {
            return Err(format!("Index {to} is past the siblings of {}.", named(self.path)));
        } else if to == from {
            return Ok(Vec::new());
        }
        let crossed = if from < to { from + 1..to + 1 } else { to..from };
        let [own, own_names] = anchors(&parent.children[from..=from]);
        let [other, other_names] = anchors(&parent.children[crossed]);
        if let Some(name) = own.intersection(&other_names).chain(&(&other & &own_names)).next() {
            return Err(format!("The alias `*{name}` must stay after its anchor."));
        }
        let shift = if self.in_flow() { flow::shift } else { block::shift };
        Ok(shift(self.text, parent, from, to))
    }
}
