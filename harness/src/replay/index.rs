//! A folder with a replay of each failure, and a page that lists every run.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64;

use super::Subject;
use super::markup::{escaped, filled};
use super::page::{THEME, page};
use crate::Registry;
use crate::files::Product;
use crate::run::{FileOutcome, Outcome, Runner, Status};
use crate::text::{io_cause, path_text};

const INDEX: &str = "index.html";
/// Of one file's cases. A file may have thousands that all fail alike.
const MOST_REPLAYS: usize = 50;

/// The worst first, and then by file and case.
type Rank = (std::cmp::Reverse<Status>, PathBuf, usize);

/// Gathers outcomes from any number of threads.
pub(crate) struct Gallery {
    folder: PathBuf,
    /// Each run's item of the list.
    items: Mutex<BTreeMap<Rank, String>>,
    /// The first failure to write.
    error: Mutex<Option<io::Error>>,
}

impl Gallery {
    pub(crate) fn new(folder: &Path) -> io::Result<Self> {
        std::fs::create_dir_all(folder)?;
        Product::Page.may_write(&folder.join(INDEX)).map_err(about(INDEX))?;
        Ok(Self { folder: folder.to_owned(), items: Mutex::default(), error: Mutex::default() })
    }

    /// Lists a file's runs, and writes the pages of those that failed.
    pub(crate) fn add(&self, outcome: &FileOutcome, runner: &Runner<'_>, registry: &Registry) {
        let (path, mut replays) = (outcome.file.as_path(), 0);
        for (case, run) in outcome.runs.iter().enumerate() {
            replays += usize::from(run.status == Status::Failed);
            let wanted = run.status == Status::Failed && replays <= MOST_REPLAYS;
            let page = wanted.then(|| runner.case(outcome, case)).flatten().map(|scenario| {
                page(
                    Subject {
                        scenario: &scenario,
                        path,
                        launcher: registry,
                        outcome: run,
                        at: None,
                    },
                    true,
                )
            });
            let name = file_name(&outcome.file, case);
            let written = page.map(|page| write(&self.folder, &name, &page?));
            let link = matches!(written, Some(Ok(()))).then_some(name.as_str());
            let key = (std::cmp::Reverse(run.status), outcome.file.clone(), case);
            let item = item(&outcome.file, run, link);
            self.items.lock().unwrap_or_else(PoisonError::into_inner).insert(key, item);
            if let Some(Err(error)) = written {
                self.error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
            }
        }
    }

    /// Writes `index.html`.
    pub(crate) fn finish(self) -> io::Result<()> {
        let items = self.items.into_inner().unwrap_or_else(PoisonError::into_inner);
        let count = |status| {
            let count = items.keys().filter(|(it, ..)| it.0 == status).count();
            (count > 0).then(|| format!("{count} {}", word(status)))
        };
        let counts: Vec<_> = [Status::Invalid, Status::Failed, Status::Passed]
            .into_iter()
            .filter_map(count)
            .collect();
        let page = filled(
            include_str!("../../page/index.html"),
            &[
                ("theme", THEME),
                ("counts", &counts.join(", ")),
                ("runs", &String::from_iter(items.into_values())),
            ],
        );
        write(&self.folder, INDEX, &page)?;
        self.error.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(()), Err)
    }
}

fn write(folder: &Path, name: &str, page: &str) -> io::Result<()> {
    Product::Page.write(&folder.join(name), page.as_bytes()).map_err(about(name))
}

fn about(name: &str) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("`{name}`: {}", io_cause(&error)))
}

fn word(status: Status) -> &'static str {
    match status {
        Status::Passed => "passed",
        Status::Failed => "failed",
        Status::Invalid => "invalid",
    }
}

/// A name that is safe in any file system and any link. The hash tells like names apart.
fn file_name(scenario: &Path, case: usize) -> String {
    let stem = scenario.file_stem().unwrap_or_default().to_string_lossy();
    let plain = stem.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' });
    let hash = xxh3_64(path_text(scenario).as_bytes()) >> 16;
    format!("replay-{}-{hash:012x}-{}.html", String::from_iter(plain.take(60)), case + 1)
}

fn item(file: &Path, run: &Outcome, link: Option<&str>) -> String {
    let (status, title) = (word(run.status), escaped(run.title()));
    let title = link.map_or(title.clone(), |link| format!("<a href=\"{link}\">{title}</a>"));
    let margins = run.margins.iter().map(|(_, entry)| ("margin", entry));
    let failures =
        run.failures.iter().map(|it| ("failure", it)).chain(margins).map(|(class, failure)| {
            let line =
                failure.excerpt.as_ref().map(|at| format!(":{}", at.line)).unwrap_or_default();
            let notes = failure.notes.iter().chain(&failure.help).map(|note| {
                let indent = note.len() - note.trim_start_matches(' ').len();
                format!("<li style=\"margin-left: {indent}ch\">{}</li>", escaped(&note[indent..]))
            });
            format!(
                "<div class=\"{class}\"><p>{}</p><code>{}{line}</code><ul>{}</ul></div>",
                escaped(&failure.message),
                escaped(&failure.file),
                String::from_iter(notes)
            )
        });
    format!(
        "<li><span class=\"badge {status}\">{status}</span><h2>{title}</h2><code>{}</code>{}</li>\n",
        escaped(path_text(file)),
        String::from_iter(failures)
    )
}
