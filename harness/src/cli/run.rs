//! `stakeout run`

use std::path::{Path, PathBuf};

use super::logs::Logs;
use super::suite::{Paths, Selection, Session};
use super::{Output, Refusal, watch};
use crate::Registry;
use crate::replay::Gallery;
use crate::report::Wording;
use crate::run::{FileOutcome, Goldens, Problem, Runner, Status};
use crate::shell::command;
use crate::suite::{DEFAULT_FOLDER, Found, orphans};
use crate::text::{io_cause, path_text};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    pub(super) paths: Paths,
    #[command(flatten)]
    pub(super) selection: Selection,
    #[command(flatten)]
    logs: Logs,
    /// Judge expectations alone, and read no golden trace
    #[arg(long)]
    no_golden: bool,
    /// Also fail on a missing or orphaned golden trace
    #[arg(long)]
    ci: bool,
    /// Also fail on lints
    #[arg(long)]
    strict: bool,
    /// Also list the passing entries that came nearest to failing
    #[arg(long)]
    margins: bool,
    /// Keep going, and rerun the scenarios that each change to a file touches
    #[arg(long, conflicts_with = "files")]
    watch: bool,
    /// Also write a folder with an index of the runs, and a replay page for each failure
    #[arg(long, value_name = "DIR", conflicts_with = "watch")]
    report: Option<PathBuf>,
}

pub(super) fn run(
    arguments: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    if arguments.watch {
        return watch::run(arguments, registry, out);
    }
    let found = match arguments.logs.files[..] {
        [] => arguments.paths.find_users(registry)?,
        _ => arguments.paths.find().for_logs(&arguments.paths.paths),
    };
    let runner = arguments.runner(registry).logs(arguments.logs.open()?);
    let mut session = Session::new(&arguments.paths, Wording::Run, out);
    session.add_unreadable(&found)?;
    let files = arguments.selection.files(&found);
    let gallery = arguments.report.as_deref().map(Gallery::new).transpose();
    let gallery = gallery.map_err(|error| arguments.unwritable(&error))?;
    session.add_each(&files, &runner, |file| {
        let outcome = runner.run(file)?;
        gallery.iter().for_each(|gallery| gallery.add(&outcome, &runner, registry));
        Some(outcome)
    })?;
    arguments.selection.require_a_match(&mut session, &found, &runner)?;
    for orphan in arguments.orphans(&found) {
        gallery.iter().for_each(|gallery| gallery.add(&orphan, &runner, registry));
        session.add(&orphan)?;
    }
    let status = session.finish()?;
    gallery.map_or(Ok(()), Gallery::finish).map_err(|error| arguments.unwritable(&error))?;
    Ok(status)
}

impl Arguments {
    pub(super) fn runner<'a>(&self, registry: &'a Registry) -> Runner<'a> {
        let goldens = match (self.no_golden, self.ci) {
            (true, _) => Goldens::Ignore,
            (_, true) => Goldens::Require,
            _ => Goldens::Compare,
        };
        Runner::new(registry)
            .goldens(goldens)
            .strict(self.strict)
            .margins(self.margins)
            .filter(self.selection.filter())
    }

    pub(super) fn orphans(&self, found: &Found) -> Vec<FileOutcome> {
        if self.no_golden || !self.logs.files.is_empty() || !self.selection.is_first_shard() {
            return Vec::new();
        }
        orphans(found).iter().map(|trace| orphaned(trace, &self.paths.paths, self.ci)).collect()
    }

    fn unwritable(&self, error: &std::io::Error) -> Refusal {
        let folder = path_text(self.report.as_deref().unwrap_or(Path::new("")));
        format!("can't write the report in `{folder}`: {}", io_cause(error)).into()
    }
}

fn orphaned(trace: &Path, paths: &[PathBuf], fails: bool) -> FileOutcome {
    let prune =
        command("bless --prune", paths.iter().filter(|_| paths != [Path::new(DEFAULT_FOLDER)]));
    let problem = Problem::of_file(trace, "this golden trace is an orphan: it has no scenario")
        .with_help(format!("`{prune}` removes it, and accepts any trace that differs"));
    match fails {
        true => FileOutcome::unrun(trace, Status::Failed, vec![problem]),
        false => FileOutcome {
            file: trace.to_owned(),
            warnings: vec![problem],
            ..FileOutcome::default()
        },
    }
}
