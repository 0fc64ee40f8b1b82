//! `stakeout explore`

use std::collections::BTreeSet;
use std::io::Write;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::ThreadPool;
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use stakeout_ai::yaml::{Diagnostics, Severity, grouped};

use super::output::print_error;
use super::suite::{Shard, pool};
use super::{Output, Refusal};
use crate::Registry;
use crate::explore::{Finding, Limits, RERUNS, Search, Subject, Summary, Unseen};
use crate::files::create;
use crate::report::render_failures;
use crate::run::{FileOutcome, Problem, Status};
use crate::scenario::Disturbance;
use crate::scenario::expect::Form;
use crate::suite::{FileRole, absolute, default_folder, find};
use crate::text::{counted, io_cause, path_text, printable};

const DEFAULT_RUNS: u64 = 1000;
/// Shrinking may take as long as the search was given, or else this.
const LEAST_SHRINKING: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Scenarios, and folders to search for those that have something to vary [default: scenarios]
    #[arg(value_name = "PATH", default_value_os = default_folder(), hide_default_value = true)]
    paths: Vec<PathBuf>,
    /// Only the Kth of N even shares of those scenarios, from 1
    #[arg(long, value_name = "K/N", default_value = "1/1", hide_default_value = true)]
    shard: Shard,
    /// How many variations of each to run [default: 1000, or no end with a time limit]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroU64>,
    /// One seed gives the same findings with any number of threads
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Where findings are written
    #[arg(long, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    /// Search for this long in all, such as 30s or 10m; shrinking may take as long again
    #[arg(long, alias = "time", value_name = "TIME", value_parser = time_limit)]
    time_limit: Option<Duration>,
    /// Stop searching a scenario at its first finding
    #[arg(long)]
    first: bool,
    /// Draw each variation uniformly, with no steering and no liking for edges
    #[arg(long)]
    blind: bool,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

fn time_limit(text: &str) -> Result<Duration, &'static str> {
    let units = [("ms", 0.001), ("s", 1.0), ("min", 60.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let seconds = units.into_iter().find_map(|(unit, seconds)| {
        Some(text.trim().strip_suffix(unit)?.trim().parse::<f64>().ok()? * seconds)
    });
    let limit = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit
        .filter(|limit| !limit.is_zero())
        .ok_or("write a time above zero, like `30s`, `10m` or `2h`")
}

pub(super) fn run(
    arguments: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    if arguments.out.exists() && !arguments.out.is_dir() {
        return Err(format!("`{}` is not a folder", path_text(&arguments.out)).into());
    }
    let pool = pool(arguments.jobs)?;
    let found = find(&arguments.paths);
    for (path, error) in &found.unreadable {
        print_error(format_args!("can't read `{}`: {}", path_text(path), io_cause(error)));
    }
    let worst = if found.unreadable.is_empty() { Status::Passed } else { Status::Invalid };
    let named: BTreeSet<_> = arguments.paths.iter().map(|path| absolute(path)).collect();
    // One that is invalid may be meant, and has its turn to say what is wrong.
    let is_meant = |file: &&Path| {
        named.contains(&absolute(file))
            || FileRole::of(file) == FileRole::Scenario
                && Subject::load(file, registry).map_or(true, |subject| subject.varies())
    };
    let meant: Vec<_> =
        pool.install(|| found.files.par_iter().map(PathBuf::as_path).filter(is_meant).collect());
    let holds_one = |folder: &Path| match &arguments.paths[..] {
        [_] => !meant.is_empty() || worst != Status::Passed,
        _ => find(&[folder.to_owned()]).scenarios().any(|file| is_meant(&file)),
    };
    if let Some(folder) = arguments.paths.iter().find(|path| path.is_dir() && !holds_one(path)) {
        return Err(format!(
            "no scenario in `{}` has anything to vary or disturb",
            path_text(folder)
        )
        .into());
    }
    let is_suite = arguments.paths.len() > 1 || arguments.paths.iter().any(|path| path.is_dir());
    let (files, mut left) = (arguments.shard.of(meant), arguments.time_limit);
    let mut statuses = Vec::new();
    for (index, file) in files.iter().enumerate() {
        if is_suite {
            writeln!(out, "exploring {}", printable(&path_text(file)))?;
        }
        let share = left.map(|left| left / (files.len() - index) as u32);
        let (job, started) = (Job { arguments, file, time_limit: share }, Instant::now());
        statuses.push(job.run(&pool, registry, out).unwrap_or_else(|Refusal(why)| {
            print_error(format_args!("{}: {why}", path_text(file)));
            Status::Invalid
        }));
        // What one leaves of its share goes to the rest, and shrinking takes nothing from them.
        left =
            left.zip(share).map(|(left, share)| left.saturating_sub(share.min(started.elapsed())));
        if is_suite {
            writeln!(out)?;
        }
    }
    if is_suite || files.is_empty() && worst == Status::Passed {
        let count = |status| statuses.iter().filter(|it| **it == status).count();
        let (failed, invalid) = (count(Status::Failed), count(Status::Invalid));
        let explored = counted(files.len() - invalid, "scenario");
        let invalid = if invalid > 0 { format!(", {invalid} invalid") } else { String::new() };
        writeln!(out, "{explored} explored, {failed} with findings{invalid}")?;
    }
    Ok(statuses.into_iter().fold(worst, Status::max))
}

/// The search of one scenario.
struct Job<'a> {
    arguments: &'a Arguments,
    file: &'a Path,
    time_limit: Option<Duration>,
}

impl Job<'_> {
    fn run(
        &self,
        pool: &ThreadPool,
        registry: &Registry,
        out: &mut Output,
    ) -> Result<Status, Refusal> {
        let arguments = self.arguments;
        let subject = match pool.install(|| Subject::load(self.file, registry)) {
            Ok(subject) => subject,
            Err(diagnostics) => return self.show(&diagnostics, out).map(|()| Status::Invalid),
        };
        self.show(subject.warnings(), out)?;
        if let Some(problem) = subject.false_start() {
            let outcome = FileOutcome::unrun(self.file, Status::Failed, vec![problem]);
            return Ok(write!(out, "{}", render_failures(&outcome)).map(|()| Status::Failed)?);
        }
        let mut search = Search::new(&subject, arguments.seed, !arguments.blind);
        let (findings, flukes): (Vec<_>, Vec<_>) =
            pool.install(|| self.search(&mut search)).into_iter().partition(Finding::is_confirmed);
        search.summary.findings = findings.len();
        for fluke in flukes {
            let (run, message) = (fluke.run, printable(&fluke.problem().message));
            writeln!(out, "run {run} showed this once, and {RERUNS} reruns did not: {message}\n")?;
        }
        for (finding, number) in findings.iter().zip(1..) {
            let saved = finding.save(&subject, &arguments.out).map_err(|error| {
                format!("can't write to `{}`: {}", path_text(&arguments.out), io_cause(&error))
            })?;
            let (path, times) = (path_text(&saved.path), runs(finding.times));
            writeln!(
                out,
                "finding {number}: {} (in {times}, first in run {})",
                printable(&path),
                finding.run
            )?;
            if let Some(count) = finding.repeats {
                writeln!(
                    out,
                    "it repeats only sometimes ({count} of {RERUNS} reruns), so it was not shrunk"
                )?;
            }
            writeln!(out)?;
            write!(
                out,
                "{}",
                render_failures(&FileOutcome::unrun(
                    &saved.path,
                    Status::Failed,
                    vec![saved.problem]
                ))
            )?;
        }
        if let Some((count, diagnostics)) = &search.summary.invalid {
            writeln!(out, "{} made no valid scenario; the first had this:\n", runs(*count))?;
            self.show(diagnostics, out)?;
        }
        // An invariant that no run could have failed is a slip, and no pass.
        let is_idle = |(index, _): &(&usize, &Problem)| search.summary.tested[**index] == 0;
        let idle: Vec<_> =
            search.summary.lacks.iter().filter(is_idle).map(|(_, it)| it.clone()).collect();
        let has_idle = !idle.is_empty();
        write!(out, "{}", render_failures(&FileOutcome::unrun(self.file, Status::Failed, idle)))?;
        self.draw_unseen(&subject, out)?;
        summarise(&subject, &search.summary, out)?;
        let Summary { runs, invalid, .. } = &search.summary;
        let varied = runs.saturating_sub(subject.cases() as u64);
        match invalid {
            _ if !findings.is_empty() || has_idle => Ok(Status::Failed),
            _ if *runs == 0 => Err("the time limit passed before the first run ended".into()),
            Some((count, _)) if *count >= varied => Err("no variation was valid".into()),
            _ => Ok(Status::Passed),
        }
    }

    fn draw_unseen(&self, subject: &Subject<'_>, out: &mut Output) -> Result<(), Refusal> {
        let Some(Unseen { picture, percent }) = subject.unseen() else { return Ok(()) };
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let name = |number| {
            format!(
                "{stem}-unseen{}.svg",
                if number == 1 { String::new() } else { format!("-{number}") }
            )
        };
        let is_free = |path: &PathBuf| {
            std::fs::read(path)
                .map_or(path.symlink_metadata().is_err(), |it| it == picture.as_bytes())
        };
        let path = (1..)
            .map(|number| self.arguments.out.join(name(number)))
            .find(is_free)
            .expect("names never end");
        if !path.exists() {
            create(&path, picture.as_bytes()).map_err(|error| {
                format!("can't write `{}`: {}", path_text(&path), io_cause(&error))
            })?;
        }
        Ok(writeln!(
            out,
            "as the file is written, nobody sees {percent}% of the floor: {}",
            printable(&path_text(&path))
        )?)
    }

    /// The bar shows only on a terminal.
    fn search(&self, search: &mut Search<'_>) -> Vec<Finding> {
        let from_now = |limit| Instant::now().checked_add(limit);
        let runs = self
            .arguments
            .runs
            .map(u64::from)
            .or(self.time_limit.is_none().then_some(DEFAULT_RUNS));
        let deadline = self.time_limit.and_then(from_now);
        let limits = Limits {
            runs: runs.unwrap_or(u64::MAX),
            deadline,
            stops_at_first: self.arguments.first,
        };
        let count = if runs.is_some() { "[{bar:24}] {pos}/{len}" } else { "{pos}" };
        let style = ProgressStyle::with_template(&format!("{count} runs, {{msg}}, {{elapsed}}"));
        let bar = ProgressBar::new(limits.runs)
            .with_style(style.expect("it is fixed").progress_chars("=> "));
        bar.set_message("starting");
        bar.enable_steady_tick(Duration::from_millis(200));
        while search.round(limits) {
            let Summary { runs, behaviours, findings, .. } = search.summary;
            bar.set_position(runs);
            bar.set_message(format!(
                "{}, {}",
                counted(behaviours, "behaviour"),
                counted(findings, "finding")
            ));
        }
        bar.set_position(search.summary.runs);
        bar.set_message(format!("shrinking {}", counted(search.summary.findings, "finding")));
        let findings =
            search.findings(self.time_limit.and_then(|it| from_now(it.max(LEAST_SHRINKING))));
        bar.finish_and_clear();
        findings
    }

    fn show(&self, diagnostics: &Diagnostics, out: &mut Output) -> Result<(), Refusal> {
        let of = |severity| {
            diagnostics.iter().filter(move |it| it.severity() == severity).map(Problem::from)
        };
        let outcome = FileOutcome::unrun(self.file, Status::Invalid, of(Severity::Error).collect());
        let outcome = FileOutcome { warnings: of(Severity::Warning).collect(), ..outcome };
        Ok(write!(out, "{}", render_failures(&outcome))?)
    }
}

fn runs(count: u64) -> String {
    format!("{} run{}", grouped(count), if count == 1 { "" } else { "s" })
}

fn summarise(subject: &Subject<'_>, summary: &Summary, out: &mut Output) -> Result<(), Refusal> {
    for (invariant, &tested) in subject.first.invariants.iter().zip(&summary.tested) {
        let place = &invariant.place;
        let verdict = match invariant.form {
            Form::Same(..) => "compares cases, so only `run` checks it".to_owned(),
            _ if tested == 0 => "was never put to the test".to_owned(),
            _ => format!("was put to the test in {} of {}", grouped(tested), runs(summary.runs)),
        };
        let text = place.text().lines().next().unwrap_or_default();
        let line = format!("{}:{}: `{text}` {verdict}", path_text(place.path()), place.line());
        writeln!(out, "{}", printable(&line))?;
    }
    if !subject.varies() {
        writeln!(out, "the file has nothing to vary or disturb, so it was run only as written")?;
    } else if subject.first.exploring.disturb.is_empty() && !subject.disturb.is_empty() {
        let chosen = Disturbance::ALL
            .iter()
            .filter(|it| subject.disturb.iter().any(|(kind, _)| *kind == it.1));
        let chosen: Vec<_> = chosen.map(|(word, _)| *word).collect();
        writeln!(
            out,
            "the file has neither `vary` nor `disturb`, so this took `disturb: [{}]`",
            chosen.join(", ")
        )?;
    }
    let end = if summary.ran_out_of_time { " before the time limit" } else { "" };
    let [behaviours, findings] = [(summary.behaviours, "behaviour"), (summary.findings, "finding")]
        .map(|(count, noun)| counted(count, noun));
    Ok(writeln!(out, "{}{end}, {behaviours}, {findings}", runs(summary.runs))?)
}
