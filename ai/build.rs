//! Takes a fingerprint of the crate's source. What a snapshot holds only for the same bits is read
//! only by code with the same one.

use std::path::Path;
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3;

fn main() -> io::Result<()> {
    let mut hash = Xxh3::new();
    add(Path::new("src"), &mut hash)?;
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=STAKEOUT_INTERNALS={:016x}", hash.digest());
    Ok(())
}

fn add(path: &Path, hash: &mut Xxh3) -> io::Result<()> {
    if path.is_dir() {
        let paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().try_for_each(|path| add(path, hash))?;
    } else if path.extension().is_some_and(|ending| ending == "rs") {
        // By lines, so that a checkout on Windows is the same code.
        fs::read_to_string(path)?.lines().for_each(|line| hash.update(line.as_bytes()));
    }
    Ok(())
}
