//! Reading files, within their limits.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use stakeout_ai::yaml::{Files, MAX_FILE_BYTES, grouped, tidy};

const MAX_MAP_BYTES: usize = 256 << 20;

/// Where a loader gets its files from.
pub(crate) trait Store: Files + Sync {
    /// The bytes of a map, which may be larger than any other file.
    fn read_map(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read(path)
    }
}

impl<F: Fn(&Path) -> io::Result<Vec<u8>> + Sync> Store for F {}

/// The file system.
pub(crate) struct Disk;

impl Store for Disk {
    fn read_map(&self, path: &Path) -> io::Result<Vec<u8>> {
        read_at_most(path, MAX_MAP_BYTES)
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        read_at_most(path, MAX_FILE_BYTES)
    }

    /// A `..` after a symbolic link leads to the parent of its target, so there it must stay.
    fn locate(&self, path: &Path) -> PathBuf {
        let steps_out = |part: &&Path| part.components().next_back() == Some(Component::ParentDir);
        let mut left = path.ancestors().filter(steps_out).filter_map(Path::parent);
        if left.any(|folder| tidy(folder).is_symlink()) { path.to_owned() } else { tidy(path) }
    }
}

fn read_at_most(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    // Asked before opening, since opening a pipe waits for a writer.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "not an ordinary file" };
        return Err(io::Error::other(format!("it is {kind}")));
    }
    let check = |size: u64| match size > limit as u64 {
        true => Err(io::Error::other(format!(
            "the file has {} bytes; the limit is {} MiB",
            grouped(size),
            limit >> 20
        ))),
        false => Ok(()),
    };
    check(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    check(bytes.len() as u64).map(|()| bytes)
}
