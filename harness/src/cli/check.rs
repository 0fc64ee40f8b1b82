//! `stakeout check`

use std::path::PathBuf;

use super::suite::{Paths, Session};
use super::{Output, Refusal};
use crate::Registry;
use crate::report::Wording;
use crate::run::{Runner, Status};

pub(super) fn run(paths: &Paths, registry: &Registry, out: &mut Output) -> Result<Status, Refusal> {
    let found = paths.find();
    let runner = Runner::new(registry);
    let mut session = Session::new(paths, Wording::Check, out);
    session.add_unreadable(&found)?;
    let files: Vec<_> = found.files.iter().map(PathBuf::as_path).collect();
    session.add_each(&files, &runner, |file| Some(runner.check(file)))?;
    if session.is_empty() {
        return Err(session.refuse(paths.nothing_found()));
    }
    session.finish()
}
