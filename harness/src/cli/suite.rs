//! What the commands that take a whole suite share: choosing files, threads and order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::progress::{Progress, REDRAW};
use super::{Output, Refusal};
use crate::Registry;
use crate::report::{Format, Report, Tally, Wording};
use crate::run::{FileOutcome, Filter, Problem, Runner, Status};
use crate::suite::{DEFAULT_FOLDER, FileRole, Found, absolute, default_folder, find, suites_round};
use crate::text::{io_cause, path_text};

const MOST_JOBS: usize = 256;
const STACK_BYTES: usize = 16 << 20;

/// That many threads, or one for each core.
pub(super) fn pool(jobs: Option<NonZeroUsize>) -> Result<rayon::ThreadPool, Refusal> {
    let jobs = jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from);
    let jobs = jobs.min(MOST_JOBS);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES).build();
    pool.map_err(|error| {
        format!("can't start {jobs} threads: {error}; ask for fewer with `--jobs`").into()
    })
}

/// Where to look, and how to report.
#[derive(clap::Args)]
pub(super) struct Paths {
    /// Files, and folders to search [default: scenarios]
    #[arg(value_name = "PATH", default_value_os = default_folder(), hide_default_value = true)]
    pub(super) paths: Vec<PathBuf>,
    /// The form of the report
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub(super) format: Format,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Paths {
    pub(super) fn find(&self) -> Found {
        find(&self.paths)
    }

    /// The brains, queries and parts among the paths, but for those that only came along with a
    /// folder, or with its scenarios in a shell's `*.yaml`.
    pub(super) fn used_files(&self) -> impl Iterator<Item = &Path> {
        let is_used = |path: &&Path| {
            matches!(FileRole::of(path), FileRole::Brain | FileRole::Query | FileRole::Part)
        };
        self.paths.iter().map(PathBuf::as_path).filter(is_used).filter(move |path| {
            let has_come_with = |other: &PathBuf| match other.is_dir() {
                true => absolute(path).starts_with(absolute(other)),
                false => {
                    FileRole::of(other) == FileRole::Scenario && other.parent() == path.parent()
                }
            };
            path.is_file() && !self.paths.iter().any(has_come_with)
        })
    }

    /// The same, with each of those standing for the scenarios that use it.
    pub(super) fn find_users(&self, registry: &Registry) -> Result<Found, Refusal> {
        let (mut paths, runner) = (self.paths.clone(), Runner::new(registry));
        for used in self.used_files() {
            let suites = suites_round(used);
            let is_it = |path: &PathBuf| {
                absolute(path) == absolute(used)
                    || same_file::is_same_file(path, used).unwrap_or(false)
            };
            let found = find(&suites);
            let users =
                found.scenarios().filter(|file| runner.dependencies(file).iter().any(is_it));
            let users: Vec<_> = users.map(Path::to_owned).collect();
            if users.is_empty() {
                return Err(format!(
                    "no scenario in `{}` uses `{}`",
                    path_text(&suites[0]),
                    path_text(used)
                )
                .into());
            }
            paths.extend(users);
        }
        Ok(find(&paths))
    }

    pub(super) fn pool(&self) -> Result<rayon::ThreadPool, Refusal> {
        pool(self.jobs)
    }

    pub(super) fn nothing_found(&self) -> Refusal {
        let paths: Vec<_> =
            self.paths.iter().map(|path| format!("`{}`", path_text(path))).collect();
        let has_rules = self.find().files.iter().any(|file| FileRole::of(file) == FileRole::Rules);
        let hint = if has_rules { "; rules are run only with `--log`" } else { "" };
        format!("no scenario found in {}{hint}", paths.join(", ")).into()
    }
}

/// Which of the scenarios found are meant.
#[derive(clap::Args)]
pub(super) struct Selection {
    /// Only scenarios whose name or path holds this text; repeat it for any of several
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Only scenarios with this tag; repeat it for any of several
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    tag: Vec<String>,
    /// Only the Kth of N even shares of the files, from 1
    #[arg(long, value_name = "K/N", default_value = "1/1", hide_default_value = true)]
    shard: Shard,
}

impl Selection {
    pub(super) fn filter(&self) -> Filter {
        Filter::new(&self.filter, &self.tag)
    }

    pub(super) fn files<'a>(&self, found: &'a Found) -> Vec<&'a Path> {
        self.shard.of(found.scenarios())
    }

    /// One shard speaks for what belongs to no scenario, so that it is reported once.
    pub(super) fn is_first_shard(&self) -> bool {
        self.shard.index == 0
    }

    /// Refuses a selection that is empty in every shard, or has a word that no file meets: a
    /// mistyped filter must not pass. The runner has been through this shard.
    pub(super) fn require_a_match(
        &self,
        session: &mut Session<'_>,
        found: &Found,
        runner: &Runner,
    ) -> Result<(), Refusal> {
        let mut is_matched = !session.is_empty();
        for file in found.scenarios().filter(|_| self.shard.count > 1) {
            if is_matched && runner.unmet().is_none() {
                break;
            }
            is_matched |= runner.selects(file);
        }
        let refusal = match (found.scenarios().next(), runner.unmet()) {
            (None, _) if is_matched => return Ok(()),
            (None, _) => session.paths.nothing_found(),
            (_, Some(unmet)) => format!("no scenario matches {unmet}").into(),
            _ if is_matched
                && self.shard.count == 1
                && session.is_valid()
                && runner.is_command_unused() =>
            {
                "a command follows `--`, but no scenario here has a `game`".into()
            }
            _ if is_matched => return Ok(()),
            _ => "no scenario matches both `--filter` and `--tag`".into(),
        };
        Err(session.refuse(refusal))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub(super) fn of<T>(self, all: impl IntoIterator<Item = T>) -> Vec<T> {
        all.into_iter().skip(self.index).step_by(self.count).collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(k, n)| (k.trim().parse(), n.trim().parse())) {
            Some((Ok(k), Ok(count))) if (1..=count).contains(&k) => {
                Ok(Self { index: k - 1, count })
            }
            _ => Err("write it like `2/4`, with the first number from 1 to the second"),
        }
    }
}

/// One report, from its first file to its totals.
pub(super) struct Session<'a> {
    paths: &'a Paths,
    wording: Wording,
    report: Box<dyn Report>,
    tally: Tally,
    out: &'a mut Output,
}

impl<'a> Session<'a> {
    pub(super) fn new(paths: &'a Paths, wording: Wording, out: &'a mut Output) -> Self {
        Self { paths, wording, report: paths.format.report(wording), tally: Tally::default(), out }
    }

    pub(super) fn add(&mut self, outcome: &FileOutcome) -> Result<(), Refusal> {
        self.tally.add(outcome);
        Ok(self.report.file(outcome, self.out)?)
    }

    /// Reports the paths that give nothing to work on.
    pub(super) fn add_unreadable(&mut self, found: &Found) -> Result<(), Refusal> {
        self.add_barren()?;
        found.unreadable.iter().try_for_each(|(path, error)| {
            let message = format!("can't read `{}`: {}", path_text(path), io_cause(error));
            let mut problem = Problem::of_file(path, message);
            if path == Path::new(DEFAULT_FOLDER) && !path.exists() {
                problem =
                    problem.with_help("name a file or a folder, or start one with `stakeout init`");
            }
            self.add(&FileOutcome::unrun(path, Status::Invalid, vec![problem]))
        })
    }

    /// Reports each folder that holds nothing for this command, where other paths might hide that.
    fn add_barren(&mut self) -> Result<(), Refusal> {
        let (paths, wording) = (&self.paths.paths, self.wording);
        let wanted =
            |kind| matches!(kind, FileRole::Scenario | FileRole::Rules) || wording != Wording::Run;
        for folder in paths.iter().filter(|path| paths.len() > 1 && path.is_dir()) {
            let Found { files, unreadable, .. } = find(std::slice::from_ref(folder));
            if unreadable.is_empty() && !files.iter().any(|file| wanted(FileRole::of(file))) {
                let message = format!("no scenario found in `{}`", path_text(folder));
                let problem = Problem::of_file(folder, message).with_help("leave this path out");
                self.add(&FileOutcome::unrun(folder, Status::Invalid, vec![problem]))?;
            }
        }
        Ok(())
    }

    /// Works on the files with many threads, and reports them in order as they are ready.
    pub(super) fn add_each(
        &mut self,
        files: &[&Path],
        runner: &Runner,
        work: impl Fn(&Path) -> Option<FileOutcome> + Sync,
    ) -> Result<(), Refusal> {
        let pool = self.paths.pool()?;
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                let queue = files.iter().enumerate().par_bridge();
                let _ =
                    queue.try_for_each_with(sender, |to, (n, file)| to.send((n, work(file))).ok());
            });
            self.drain(&receiver, &mut Progress::new(files.len(), runner.meter()))
        })
    }

    fn drain(
        &mut self,
        receiver: &mpsc::Receiver<(usize, Option<FileOutcome>)>,
        progress: &mut Progress,
    ) -> Result<(), Refusal> {
        let (mut early, mut next) = (BTreeMap::new(), 0);
        loop {
            match receiver.recv_timeout(REDRAW) {
                Ok((index, outcome)) => drop(early.insert(index, outcome)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            while let Some(outcome) = early.remove(&next) {
                next += 1;
                if let Some(outcome) = outcome {
                    progress.suspend(|| self.add(&outcome))?;
                }
            }
            progress.show(next + early.len());
        }
    }

    fn is_valid(&self) -> bool {
        self.tally.status() != Status::Invalid
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tally.is_empty()
    }

    /// Passes on a refusal, having ended the document for a program that expects one.
    pub(super) fn refuse(&mut self, refusal: Refusal) -> Refusal {
        if matches!(self.paths.format, Format::Json | Format::Junit) {
            _ = self.report.finish(&self.tally, self.out);
        }
        refusal
    }

    pub(super) fn finish(mut self) -> Result<Status, Refusal> {
        self.report.finish(&self.tally, self.out)?;
        Ok(self.tally.status())
    }
}
