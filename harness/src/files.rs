//! Every write and removal of a file. Each is whole or not at all, and none replaces or removes a
//! file that Stakeout did not write, but for an edit that the user saves.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::time::SystemTime;

use tempfile::NamedTempFile;

use crate::trace;

/// How the first lines of a page begin, as every release has written them.
const PAGE: &[&str] = &[
    "<!doctype html>",
    r#"<html lang="en">"#,
    r#"<meta charset="utf-8">"#,
    r#"<meta name="viewport" "#,
    r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"#,
    "<title>",
    "<style>",
    ":root {",
    "  color-scheme: light dark;",
    "  --page: light-dark(",
];
/// The same for a picture.
const PICTURE: &[&str] = &[
    r#"<svg xmlns="http://www.w3.org/2000/svg" width="880" "#,
    "<title>",
    "<style>",
    "polygon, polyline, circle, path { vector-effect: non-scaling-stroke;",
    ".tiles, .wall {",
];
/// Bytes. Of those lines only the title is long, and it comes from a file that is shorter than this.
const LONGEST_HEAD: u64 = 128 << 20;

/// The kinds of file that are written anew.
#[derive(Clone, Copy)]
pub(crate) enum Product {
    Trace,
    Page,
    Picture,
}

/// Who wrote a file.
#[derive(Debug, PartialEq)]
pub(crate) enum Origin {
    Ours,
    /// A later release, in this format.
    Later(String),
    Foreign,
}

impl Product {
    fn origin(self, path: &Path) -> io::Result<Origin> {
        let head = match self {
            Self::Trace => return trace::origin(path),
            Self::Page => PAGE,
            Self::Picture => PICTURE,
        };
        let mut lines = BufReader::new(File::open(path)?.take(LONGEST_HEAD)).split(b'\n');
        for start in head {
            if !lines.next().transpose()?.is_some_and(|line| line.starts_with(start.as_bytes())) {
                return Ok(Origin::Foreign);
            }
        }
        Ok(Origin::Ours)
    }

    fn require_ours(self, path: &Path) -> io::Result<()> {
        let kind = match self {
            Self::Trace => "trace",
            Self::Page => "page",
            Self::Picture => "picture",
        };
        let cause = match self.origin(path)? {
            Origin::Ours => return Ok(()),
            Origin::Later(format) => format!("a later release wrote it, in the format `{format}`"),
            Origin::Foreign => format!("it is not a {kind} that Stakeout wrote"),
        };
        Err(io::Error::new(ErrorKind::AlreadyExists, format!("{cause}, so it is left as it is")))
    }

    /// Says why a file that stands at the path may not be replaced. An empty one has nothing to lose.
    pub(crate) fn may_write(self, path: &Path) -> io::Result<()> {
        match fs::metadata(path) {
            Err(_) if path.is_symlink() => Err(broken_link()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            Err(error) => Err(error),
            // A rename would put a file in the place of a device, and pass over a version control's lock.
            Ok(old) if !old.is_file() => Err(not_ordinary()),
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
            Ok(old) if old.len() == 0 => Ok(()),
            Ok(_) => self.require_ours(path),
        }
    }

    /// Makes or replaces the file in one step, so that a kill, a full disk or a second writer leaves
    /// it old or new and never cut.
    pub(crate) fn write(self, path: &Path, content: impl Read) -> io::Result<()> {
        self.may_write(path)?;
        put(path, content)
    }

    /// Says why the file may not be removed.
    pub(crate) fn may_remove(self, path: &Path) -> io::Result<()> {
        match fs::symlink_metadata(path)? {
            link if link.is_symlink() => Err(io::Error::other(
                "it is a link, which Stakeout never makes, so it is left as it is",
            )),
            other if !other.is_file() => Err(not_ordinary()),
            _ => self.require_ours(path),
        }
    }

    /// It is no fault if another run has just removed it.
    pub(crate) fn remove(self, path: &Path) -> io::Result<()> {
        match self.may_remove(path).and_then(|()| fs::remove_file(path)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }
}

/// Makes a file that is the user's from then on. Anything in its way is an error of the kind
/// `AlreadyExists`.
pub(crate) fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    draft(&std::path::absolute(path)?, content)?.persist_noclobber(path)?;
    Ok(())
}

/// Writes a user's edit of a file, if that still holds what was edited.
pub(crate) fn replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    if fs::read(path)? != old {
        return Err(io::Error::other("it has changed on disk, so it is left as it is"));
    }
    put(path, new)
}

fn put(path: &Path, content: impl Read) -> io::Result<()> {
    // A link stays a link: the file that it leads to is the one replaced.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let draft = draft(&path, content)?;
    if let Ok(old) = fs::metadata(&path) {
        // Some file systems keep no permissions, which is no reason to keep the old text.
        _ = draft.as_file().set_permissions(old.permissions());
    }
    draft.persist(&path)?;
    Ok(())
}

/// What tells one version of a file from the next; none if there is no file.
pub(crate) type Stamp = Option<(SystemTime, u64)>;

pub(crate) fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// A hidden file beside the path, which goes when it is dropped.
fn draft(path: &Path, mut content: impl Read) -> io::Result<NamedTempFile> {
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new()
        .prefix(".stakeout-")
        .suffix(".tmp")
        .make_in(folder, |draft| File::create_new(draft))?;
    io::copy(&mut content, draft.as_file_mut())?;
    draft.as_file().sync_data()?;
    Ok(draft)
}

pub(crate) fn not_ordinary() -> io::Error {
    io::Error::other("it is not an ordinary file")
}

pub(crate) fn broken_link() -> io::Error {
    io::Error::other("it is a link that leads to no file")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_midway_leaves_the_old_file_and_no_draft() {
        struct Broken;
        impl Read for Broken {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(ErrorKind::StorageFull.into())
            }
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.trace");
        Product::Trace.write(&path, trace::HEADER.as_bytes()).unwrap();
        let error = Product::Trace.write(&path, b"new".chain(Broken)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), trace::HEADER.as_bytes());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
