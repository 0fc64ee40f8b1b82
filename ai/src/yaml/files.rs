//! Getting the text of the files that a file names.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::parse::{Tree, parse};
use super::{MAX_NODES, Node, Place, Reader, Source, decode, grouped, quoted};

/// The most bytes that a YAML file may have.
pub const MAX_FILE_BYTES: usize = 16 << 20;
/// How deeply `include` or `use` may nest.
pub const MAX_FILE_DEPTH: usize = 16;
/// How many files are kept parsed, so that memory does not grow with the size of a suite.
const FILES_KEPT: usize = 1024;

/// Where the files that a text names come from: a disk, an archive, or an engine's assets.
/// A closure such as `|path: &Path| std::fs::read(path)` is one.
pub trait Files {
    /// The bytes of the file. The path is joined to the folder of the file that named it.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The path by which to read a file and speak of it. By default `.` and `..` are taken out.
    fn locate(&self, path: &Path) -> PathBuf {
        tidy(path)
    }
}

impl<F: Fn(&Path) -> io::Result<Vec<u8>>> Files for F {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// [`Files`] for a text that names no other.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::Error::new(io::ErrorKind::NotFound, "no other files were provided"))
    }
}

/// The path with each `.` left out, and each `..` cancelled against the folder before it.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}

/// The sound files that several readers have parsed, so that those in common use are parsed once.
#[derive(Default)]
pub struct Parsed(Mutex<BTreeMap<PathBuf, Tree>>);

impl Parsed {
    fn trees(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Tree>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'f> Reader<'f> {
    /// Shares the files that it opens with other readers.
    #[must_use]
    pub fn sharing(self, parsed: &'f Parsed) -> Self {
        let mut reader = self;
        reader.parsed = Some(parsed);
        reader
    }

    /// The tree of a file's bytes, if they parse.
    pub fn parse(&mut self, path: &Path, bytes: Vec<u8>) -> Option<Node> {
        self.tree(path, bytes).map(|tree| tree.node)
    }

    fn tree(&mut self, path: &Path, bytes: Vec<u8>) -> Option<Tree> {
        if bytes.len() > MAX_FILE_BYTES {
            let size = grouped(bytes.len());
            let message = format!("the file has {size} bytes; the limit is 16 MiB");
            return self.fail(Place::in_file(path), message);
        }
        match decode(bytes) {
            Ok(text) => parse(self, &Source::new(path, text)),
            Err(before) => {
                let end = before.len();
                let place = Place::new(&Source::new(path, before + "\u{FFFD}"), end..end + 3);
                self.error(place, "the file is not UTF-8 text, nor UTF-16 with a byte-order mark")
                    .fix("save it as UTF-8".to_owned());
                None
            }
        }
    }

    /// A path, written with `/` or `\`, joined to the folder of the file that holds it.
    pub fn path(&mut self, node: &Node) -> Option<PathBuf> {
        let node = self.resolve(node);
        let Some(text) = node.text().filter(|text| !text.is_empty() && !node.is_null()) else {
            return self.expected(&node, "a path");
        };
        let folder = node.place().path().parent().unwrap_or(Path::new(""));
        Some(self.files.locate(&folder.join(text.replace('\\', "/"))))
    }

    /// The tree of the file at the path in a node. Each file is read once.
    pub fn open(&mut self, node: &Node) -> Option<Node> {
        let path = self.path(node)?;
        self.open_at(node, &path).map(|tree| tree.node)
    }

    fn open_at(&mut self, node: &Node, path: &Path) -> Option<Tree> {
        self.note(|inputs| inputs.files.push(path.to_owned()));
        if let Some(tree) = self.trees.get(path) {
            self.errors += usize::from(tree.is_none());
            return tree.clone();
        }
        let shared = self.parsed.and_then(|parsed| parsed.trees().get(path).cloned());
        let tree = shared.or_else(|| self.read_tree(node, path));
        self.trees.insert(path.to_owned(), tree.clone());
        tree
    }

    fn read_tree(&mut self, node: &Node, path: &Path) -> Option<Tree> {
        let errors = self.errors;
        let tree = match self.files.read(path) {
            Ok(bytes) => self.tree(path, bytes)?,
            Err(error) => self.unreadable(node, path, &error)?,
        };
        if let Some(parsed) = self.parsed.filter(|_| self.errors == errors) {
            let mut trees = parsed.trees();
            if trees.len() == FILES_KEPT {
                trees.clear();
            }
            trees.insert(path.to_owned(), tree.clone());
        }
        Some(tree)
    }

    /// Reports that the file that a node names can't be read.
    pub fn unreadable<T>(&mut self, node: &Node, path: &Path, error: &io::Error) -> Option<T> {
        let missing = error.kind() == io::ErrorKind::NotFound;
        // Each system words this error in its own way.
        let cause = match error.raw_os_error() {
            Some(_) if missing => "there is no such file".to_owned(),
            _ => error.to_string(),
        };
        let help = missing.then(|| "a path is relative to the file that holds it".to_owned());
        self.error(node, format!("can't read `{}`: {cause}", path.display())).fix(help);
        None
    }

    /// Reads the file of a brain or a query, which is no level of `include` or `use`.
    pub(crate) fn within_own_file<T>(
        &mut self,
        node: &Node,
        read: impl FnOnce(&mut Self, &Node) -> Option<T>,
    ) -> Option<T> {
        self.own_files += 1;
        let value = self.within_file(node, read);
        self.own_files -= 1;
        value
    }

    /// Reads the file that an `include` or a `use` names, refusing loops and endless growth.
    pub fn within_file<T>(
        &mut self,
        node: &Node,
        read: impl FnOnce(&mut Self, &Node) -> Option<T>,
    ) -> Option<T> {
        let path = self.path(node)?;
        if let Some(first) = self.chain.iter().position(|open| *open == path) {
            let names =
                self.chain[first..].iter().chain([&path]).filter_map(|path| path.file_name());
            let names: Vec<_> = names.map(|name| quoted(&name.to_string_lossy())).collect();
            return self.fail(node, format!("these files make a loop: {}", names.join(" → ")));
        }
        if self.chain.len() == MAX_FILE_DEPTH + self.own_files {
            let levels = format!("{} levels of `include` or `use`", MAX_FILE_DEPTH + 1);
            return self.fail(node, format!("this makes {levels}; the limit is {MAX_FILE_DEPTH}"));
        }
        let tree = self.open_at(node, &path)?;
        let before = self.brought_in;
        self.brought_in = if self.chain.is_empty() { 0 } else { before + tree.size };
        if self.brought_in > MAX_NODES {
            if before > MAX_NODES {
                return self.expected(&Node::invalid(node), "");
            }
            let limit = grouped(MAX_NODES);
            return self
                .fail(node, format!("`include` or `use` expands past the limit of {limit} nodes"));
        }
        self.chain.push(path);
        let value = read(self, &tree.node);
        self.chain.pop();
        value
    }

    /// Every file that was asked for, found or not.
    pub fn opened(&self) -> impl Iterator<Item = &Path> {
        let repeated = self.repeated_files.iter().filter(|path| !self.trees.contains_key(*path));
        self.trees.keys().chain(repeated).map(PathBuf::as_path)
    }
}
