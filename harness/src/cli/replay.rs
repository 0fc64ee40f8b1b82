//! `stakeout replay`

use std::io::Write;
use std::path::{Path, PathBuf};

use stakeout_ai::Time;

use super::logs::Logs;
use super::output::remark;
use super::progress::during;
use super::{Output, Refusal, case_index};
use crate::Registry;
use crate::driver::Driver;
use crate::files::Product;
use crate::replay::{Subject, page, still};
use crate::report::render_failures;
use crate::run::{Goldens, Metered, Runner, Status};
use crate::text::{io_cause, path_text, printable};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The scenario
    file: PathBuf,
    /// What to write: a page (.html) or a still picture (.svg)
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The time to show, such as 1.5s [default: the first failure]
    #[arg(long, value_name = "TIME")]
    at: Option<Time>,
    /// Which of the file's cases, from 1 [default: the first that fails]
    #[arg(long, value_name = "N")]
    case: Option<usize>,
    #[command(flatten)]
    logs: Logs,
}

/// It ends well whether or not the file's expectations hold.
pub(super) fn run(
    arguments: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    let Arguments { file: path, out: target, .. } = arguments;
    let product = product(target)?;
    let unwritable = |error| format!("can't write `{}`: {}", path_text(target), io_cause(&error));
    product.may_write(target).map_err(unwritable)?;
    let runner = Runner::new(registry).goldens(Goldens::Compare).logs(arguments.logs.open()?);
    let file = during(runner.meter(), || runner.run(path)).unwrap_or_default();
    let case = match arguments.case {
        _ if file.runs.is_empty() && file.status() != Status::Invalid => {
            return Err(format!("{} is not a scenario", path_text(path)).into());
        }
        None => file.runs.iter().position(|run| run.status != Status::Passed).unwrap_or(0),
        Some(case) if file.status() == Status::Invalid => case.wrapping_sub(1),
        Some(case) => case_index(case, file.runs.len())?,
    };
    let (Some(scenario), Some(outcome)) = (runner.case(&file, case), file.runs.get(case)) else {
        remark(render_failures(&file));
        return Ok(Status::Invalid);
    };
    // A run that never started has nothing to show.
    if !scenario.origin.is_runtime() && Driver::new(&scenario, registry).is_err() {
        remark(render_failures(&file));
        return Ok(file.status());
    }
    let at = arguments.at.map(|time| time.to_ticks(scenario.rate));
    if at > Some(scenario.duration) {
        let seconds = scenario.rate.seconds(scenario.duration);
        return Err(format!("`--at` is past the end of the run, at {seconds:.3} s").into());
    }
    let launcher = &Metered(registry, runner.meter());
    let subject = Subject { scenario: &scenario, path, launcher, outcome, at };
    let text = during(runner.meter(), || match product {
        Product::Page => page(subject, false),
        _ => Ok(still(subject)),
    })?;
    product.write(target, text.as_bytes()).map_err(unwritable)?;
    writeln!(out, "wrote {}", printable(&path_text(target)))?;
    Ok(Status::Passed)
}

fn product(path: &Path) -> Result<Product, Refusal> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("html" | "htm") => Ok(Product::Page),
        Some("svg") => Ok(Product::Picture),
        _ => Err("`--out` must end in `.html` or `.svg`".into()),
    }
}
