//! The work that is not saved yet, laid over the files on disk.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use stakeout_ai::yaml::Files;

use super::edit::{Edit, apply};
use crate::files::{create, replace};
use crate::scenario::{Disk, Store};
use crate::text::{io_cause, path_text};

#[derive(Clone, Default)]
pub(super) struct Desk {
    /// The scenario on view.
    pub(super) scenario: PathBuf,
    drafts: BTreeMap<PathBuf, Draft>,
    /// Each has an `edit` to the scenario, which Save leaves out. The rest of it is the page's own.
    pub(super) pokes: Vec<Value>,
    /// While a finding is on view: its first text, and the scenario and the pokes to go back to.
    away: Option<(Arc<str>, PathBuf, Vec<Value>)>,
}

#[derive(Clone)]
struct Draft {
    /// What was on disk when it was begun. A new file has nothing.
    base: Option<Arc<str>>,
    text: Arc<str>,
}

fn about(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("`{}`: {cause}", path_text(path))
}

impl Desk {
    pub(super) fn new(scenario: PathBuf) -> Self {
        Self { scenario, ..Self::default() }
    }

    pub(super) fn text(&self, path: &Path) -> Result<String, String> {
        let bytes = self.read(path).map_err(|error| about(path, io_cause(&error)))?;
        String::from_utf8(bytes).map_err(|_| about(path, "save it as UTF-8 to edit it here"))
    }

    pub(super) fn edit(&mut self, path: &Path, edit: &Edit) -> Result<(), String> {
        let old = self.text(path)?;
        let text: Arc<str> = apply(&old, edit).map_err(|cause| about(path, cause))?.into();
        let base = self.drafts.remove(path).map_or(Some(old.into()), |draft| draft.base);
        if base.as_ref() != Some(&text) {
            self.drafts.insert(path.to_owned(), Draft { base, text });
        }
        Ok(())
    }

    /// Adds a file that is not on disk yet.
    pub(super) fn begin(&mut self, path: PathBuf, text: &str) {
        self.drafts.insert(path, Draft { base: None, text: text.into() });
    }

    pub(super) fn discard(&mut self, path: &Path) {
        self.drafts.remove(path);
    }

    pub(super) fn is_finding(&self) -> bool {
        self.away.is_some()
    }

    pub(super) fn visit_finding(&mut self, path: &Path, text: &str) {
        if self.read(path).is_err() {
            self.begin(path.to_owned(), text);
        }
        let scenario = std::mem::replace(&mut self.scenario, path.to_owned());
        self.away = Some((text.into(), scenario, std::mem::take(&mut self.pokes)));
    }

    /// One that was only looked at is no work to keep.
    pub(super) fn leave_finding(&mut self) {
        let Some((text, scenario, pokes)) = self.away.take() else { return };
        self.drafts.retain(|path, it| *path != self.scenario || it.text != text);
        (self.scenario, self.pokes) = (scenario, pokes);
    }

    /// The same, with the pokes made part of the scenario.
    pub(super) fn poked(&self) -> Result<Self, String> {
        let mut desk = Self { pokes: Vec::new(), ..self.clone() };
        for poke in &self.pokes {
            let edit = Edit::deserialize(&poke["edit"]).map_err(|error| error.to_string())?;
            desk.edit(&self.scenario, &edit)?;
        }
        Ok(desk)
    }

    pub(super) fn unsaved(&self) -> impl Iterator<Item = &Path> {
        self.drafts.keys().map(PathBuf::as_path)
    }

    /// The files that are no longer on disk as their drafts found them.
    pub(super) fn overtaken(&self) -> impl Iterator<Item = &Path> {
        let is_stale = |path: &Path, draft: &Draft| {
            Disk.read(path).ok().as_deref() != draft.base.as_deref().map(str::as_bytes)
        };
        self.drafts
            .iter()
            .filter(move |(path, it)| is_stale(path, it))
            .map(|(path, _)| path.as_path())
    }

    /// Writes the drafts, and says how many. It writes none if any file has changed on disk or is read-only.
    pub(super) fn save(&mut self) -> Result<usize, String> {
        if let Some(path) = self.overtaken().next() {
            return Err(about(path, "it has changed on disk, so nothing was saved"));
        }
        let is_locked = |path: &&Path| path.metadata().is_ok_and(|it| it.permissions().readonly());
        if let Some(path) = self.unsaved().find(is_locked) {
            return Err(about(path, "it is read-only, so nothing was saved"));
        }
        let count = self.drafts.len();
        while let Some(entry) = self.drafts.first_entry() {
            let (path, Draft { base, text }) = (entry.key(), entry.get());
            let written = match base {
                Some(base) => replace(path, base.as_bytes(), text.as_bytes()),
                None => create(path, text.as_bytes()),
            };
            written.map_err(|error| about(path, io_cause(&error)))?;
            entry.remove();
        }
        Ok(count)
    }
}

impl Files for Desk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.drafts.get(path).map_or_else(|| Disk.read(path), |it| Ok(it.text.as_bytes().into()))
    }

    fn locate(&self, path: &Path) -> PathBuf {
        Disk.locate(path)
    }
}

impl Store for Desk {
    fn read_map(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read_map(path)
    }
}
