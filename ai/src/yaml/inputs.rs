//! What a reading took from its surroundings, so that its result can stand for a later one's.

use std::path::PathBuf;

use super::{Node, Reader};
use crate::Vec3;

/// The files that a reading opened, the places that it asked for, and its cost.
#[derive(Debug, Default)]
pub struct Inputs {
    pub(super) files: Vec<PathBuf>,
    /// Each name, and what it stood for. One that stood for nothing counts too.
    pub(super) places: Vec<(String, Option<Vec3>)>,
    pub(super) has_reported: bool,
    spent: usize,
}

impl Reader<'_> {
    /// Reads, and gives what that depended on, unless it had anything to report. Calls don't nest.
    pub fn noting<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> (T, Option<Inputs>) {
        let (spent, errors) = (self.spent, self.errors);
        self.inputs.replace(Some(Inputs::default()));
        let value = read(self);
        let inputs = self.inputs.take().filter(|it| !it.has_reported && self.errors == errors);
        (value, inputs.map(|inputs| Inputs { spent: self.spent - spent, ..inputs }))
    }

    /// Whether a reading of `node` would meet the same again. If so, it is counted as done.
    pub fn repeats(&mut self, node: &Node, inputs: &Inputs) -> bool {
        let is_same = inputs.places.iter().all(|(name, point)| self.place(name) == *point);
        if is_same {
            self.repeated_files.extend(inputs.files.iter().cloned());
        }
        is_same && self.spend(node, inputs.spent)
    }

    pub(super) fn note(&self, add: impl FnOnce(&mut Inputs)) {
        if let Some(inputs) = self.inputs.borrow_mut().as_mut() {
            add(inputs);
        }
    }
}
