//! The context of one reading: its errors, parameters and files.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::parse::Tree;
use super::{
    Diagnostic, Diagnostics, Files, Inputs, Node, NodeKind, Params, Parsed, Place, Severity,
    quoted, suggest,
};
use crate::{Error, Name, Vec3};

/// Past this many, more reports would only bury the first ones.
const MAX_DIAGNOSTICS: usize = 200;
/// How many known words are compared for all of a reading's suggestions.
const WORDS_COMPARED: usize = 300_000;

/// Turns nodes into values and gathers every mistake on the way.
///
/// A method that returns `None` has reported why, so its caller goes on to the next value and
/// adds nothing. Every method fills in a `$parameter` that stands for the whole of a value.
pub struct Reader<'f> {
    pub(super) files: &'f dyn Files,
    pub(super) params: Params,
    pub(super) places: Arc<BTreeMap<&'static str, Vec3>>,
    /// What is being read may be completed by something else.
    pub(super) partial: bool,
    pub(super) parsed: Option<&'f Parsed>,
    /// Each file asked for, and its tree if it could be read.
    pub(super) trees: BTreeMap<PathBuf, Option<Tree>>,
    /// The files that it would have asked for, but for a reading that was [repeated](Self::repeats).
    pub(super) repeated_files: BTreeSet<PathBuf>,
    /// Some inside [`noting`](Self::noting).
    pub(super) inputs: RefCell<Option<Inputs>>,
    /// The files being read, outermost first.
    pub(super) chain: Vec<PathBuf>,
    /// How many of those, with any being opened, are not levels of `include` or `use`.
    pub(super) own_files: usize,
    /// How many nodes the outermost of them has brought in.
    pub(super) brought_in: usize,
    /// How many values have been read of this case.
    pub(super) spent: usize,
    pub(super) errors: usize,
    diagnostics: Vec<Diagnostic>,
    /// How many of those are errors.
    errors_kept: usize,
    words_compared: usize,
    /// Takes the help of a report that is not kept.
    discarded: Option<Diagnostic>,
}

impl<'f> Reader<'f> {
    /// A reader with no parameters, which gets other files from `files`.
    pub fn new(files: &'f dyn Files) -> Self {
        Self {
            files,
            params: Params::default(),
            places: Arc::default(),
            partial: false,
            parsed: None,
            trees: BTreeMap::new(),
            repeated_files: BTreeSet::new(),
            inputs: RefCell::default(),
            chain: Vec::new(),
            own_files: 0,
            brought_in: 0,
            spent: 0,
            errors: 0,
            diagnostics: Vec::new(),
            errors_kept: 0,
            words_compared: 0,
            discarded: None,
        }
    }

    /// Reads one text with `read`: the whole of a public `from_yaml`.
    pub fn load<T>(
        path: impl AsRef<Path>,
        text: impl AsRef<[u8]>,
        files: &'f dyn Files,
        read: impl FnOnce(&mut Self, &Node) -> Option<T>,
    ) -> Result<T, Diagnostics> {
        let mut reader = Self::new(files);
        let root = reader.parse(path.as_ref(), text.as_ref().to_vec());
        let value = root.and_then(|root| read(&mut reader, &root));
        match value {
            Some(value) if reader.errors == 0 => Ok(value),
            _ => Err(reader.finish()),
        }
    }

    /// Reports an error. Add the likely fix with [`Diagnostic::fix`].
    pub fn error(&mut self, at: impl AsRef<Place>, message: impl Into<String>) -> &mut Diagnostic {
        self.report(Diagnostic::new(Severity::Error, at, message))
    }

    /// Reports what is allowed but likely a mistake.
    pub fn warn(&mut self, at: impl AsRef<Place>, message: impl Into<String>) -> &mut Diagnostic {
        self.report(Diagnostic::new(Severity::Warning, at, message))
    }

    /// Keeps a diagnostic, once: a type, a brain or a case may be read many times.
    pub fn report(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        let severity = diagnostic.severity();
        self.errors += usize::from(severity == Severity::Error);
        self.note(|inputs| inputs.has_reported = true);
        let same = |kept: &Diagnostic| {
            kept.place() == diagnostic.place() && kept.message() == diagnostic.message()
        };
        let alike = match severity {
            Severity::Error => self.errors_kept,
            Severity::Warning => self.diagnostics.len() - self.errors_kept,
        };
        if alike >= MAX_DIAGNOSTICS || self.is_spent() || self.diagnostics.iter().any(same) {
            return self.discarded.insert(diagnostic);
        }
        self.errors_kept += usize::from(severity == Severity::Error);
        let index = self.diagnostics.len();
        self.diagnostics.push(diagnostic);
        &mut self.diagnostics[index]
    }

    /// Reports an error and gives `None`.
    pub fn fail<T>(&mut self, at: impl AsRef<Place>, message: impl Into<String>) -> Option<T> {
        self.error(at, message);
        None
    }

    /// Reports that a value "must be" something else, and gives `None`.
    pub fn expected<T>(&mut self, node: &Node, must_be: &str) -> Option<T> {
        if let NodeKind::Invalid = node.kind() {
            self.errors += usize::from(!self.partial);
            return None;
        }
        let subject = match node.label() {
            "" => "this".to_owned(),
            key => quoted(key),
        };
        self.fail(node, format!("{subject} must be {must_be}, not {}", node.described()))
    }

    /// Reports that there is no `what` by the name in a node, with the closest known one.
    pub fn unknown<'k, T>(
        &mut self,
        node: &Node,
        what: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Option<T> {
        let Some(typed) = node.text().filter(|text| !text.is_empty()) else {
            return self.expected(node, "a name");
        };
        if self.partial {
            return None;
        }
        let before = self.diagnostics.len();
        self.error(node, format!("there is no {what} called {}", quoted(typed)));
        // The search for a suggestion is slow among many names, so it is made only for a new report.
        if let Some(diagnostic) = self.diagnostics.get_mut(before) {
            let known = known.into_iter().take(WORDS_COMPARED - self.words_compared);
            diagnostic.fix(suggest(typed, known.inspect(|_| self.words_compared += 1)));
        }
        None
    }

    pub(super) fn repeated(&mut self, key: &Node, first: &Node) {
        let help = format!("it is first given on line {}; keep one", first.place().line());
        self.error(key, format!("{} is repeated", key.described())).fix(help);
    }

    /// Reports what a constructor refused, at the node that it was given.
    pub fn check<T>(&mut self, at: impl AsRef<Place>, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.error(at, error.to_string())).ok()
    }

    /// Whether no more errors will be kept, so that there is no use in looking for them.
    pub fn has_enough_errors(&self) -> bool {
        self.errors_kept >= MAX_DIAGNOSTICS || self.is_spent()
    }

    /// How many errors have been met, repeats included. Compare it before and after reading a part.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// Reads what something else may complete, such as a part or a type: a key or a name that is
    /// missing from it is no error.
    pub fn partly<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.partial, true);
        let value = read(self);
        self.partial = outer;
        value
    }

    /// Whether this is inside [`partly`](Self::partly).
    pub fn is_partial(&self) -> bool {
        self.partial
    }

    /// Lets [`point`](Self::point) take this name from now on.
    pub fn add_place(&mut self, name: Name, point: Vec3) {
        Arc::make_mut(&mut self.places).insert(name.as_str(), point);
    }

    /// Forgets the places and the work done, before another case is read.
    pub fn start_case(&mut self) {
        (self.places, self.spent) = Default::default();
    }

    /// Where the place of that name is.
    pub fn place(&self, name: &str) -> Option<Vec3> {
        let point = self.places.get(name).copied();
        self.note(|inputs| inputs.places.push((name.to_owned(), point)));
        point
    }

    /// All that was reported: each file's together, in the order of its lines.
    pub fn finish(mut self) -> Diagnostics {
        let files: Vec<_> = self.diagnostics.iter().map(|found| found.path().to_owned()).collect();
        self.diagnostics.sort_by_cached_key(|found| {
            (files.iter().position(|file| file == found.path()), found.place().range().start)
        });
        Diagnostics(self.diagnostics)
    }
}
