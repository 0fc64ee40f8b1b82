//! What a document says apart from its layout, against which each edit is checked.

use super::tree::{Child, Kind, Node};
use super::written::one_value;
use super::{Edit, Step, Written};

#[derive(Default, PartialEq)]
pub(super) struct Meaning {
    kind: Kind,
    text: String,
    children: Vec<(Option<String>, Meaning)>,
}

impl Meaning {
    pub(super) fn of(node: &Node) -> Self {
        let child = |it: &Child| (it.key.as_ref().map(|key| key.text.clone()), Self::of(&it.value));
        let text = if node.kind == Kind::Null { String::new() } else { node.text.clone() };
        Self { kind: node.kind, text, children: node.children.iter().map(child).collect() }
    }

    fn written(value: &Written) -> Option<Self> {
        Some(match value {
            Written::Text(text) => {
                Self { kind: Kind::Scalar, text: text.clone(), children: vec![] }
            }
            Written::Yaml(yaml) => Self::of(&one_value(yaml).ok()?),
        })
    }

    pub(super) fn edited(mut self, edit: &Edit) -> Option<Self> {
        match edit {
            Edit::Set { path, value } => *self.reach(path)? = Self::written(value)?,
            Edit::Insert { path, index, value } => {
                let list = self.reach(path)?;
                if !matches!(list.kind, Kind::List | Kind::Null) {
                    list.children = vec![(None, std::mem::take(list))];
                }
                list.kind = Kind::List;
                list.insert(index.unwrap_or(list.children.len()), (None, Self::written(value)?))?;
            }
            Edit::Remove { path } | Edit::Rename { path, .. } | Edit::Move { path, .. } => {
                let (last, path) = path.split_last()?;
                let parent = self.reach(path)?;
                let index = parent.position(last)?;
                let child = parent.children.remove(index);
                match edit {
                    Edit::Rename { to, .. } => parent.insert(index, (Some(to.clone()), child.1))?,
                    Edit::Move { to, .. } => parent.insert(*to, child)?,
                    _ => {}
                }
            }
        }
        Some(self)
    }

    fn insert(&mut self, index: usize, child: (Option<String>, Self)) -> Option<()> {
        (index <= self.children.len()).then(|| self.children.insert(index, child))
    }

    fn position(&self, step: &Step) -> Option<usize> {
        match step {
            Step::Index(index) => Some(*index).filter(|&it| it < self.children.len()),
            Step::Key(key) => self.children.iter().position(|it| it.0.as_ref() == Some(key)),
        }
    }

    /// Adds the keys that are missing on the way.
    fn reach(&mut self, path: &[Step]) -> Option<&mut Self> {
        path.iter().try_fold(self, |node, step| {
            if let (Step::Key(key), None) = (step, node.position(step)) {
                node.kind = Kind::Map;
                node.children.push((Some(key.clone()), Self::default()));
            }
            let index = node.position(step)?;
            Some(&mut node.children[index].1)
        })
    }
}
