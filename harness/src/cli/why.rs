//! `stakeout why`

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use stakeout_ai::Time;
use stakeout_ai::yaml::{Diagnostics, Severity};

use super::logs::Logs;
use super::output::remark;
use super::progress::during;
use super::{Output, Refusal, case_index};
use crate::Registry;
use crate::frame::Frame;
use crate::game::Start;
use crate::judge::why;
use crate::report::render_failures;
use crate::run::{FileOutcome, Metered, Problem, Status, play};
use crate::scenario::expect::{self, Condition};
use crate::scenario::{Loader, Scenario};
use crate::text::{path_text, printable};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The scenario
    file: PathBuf,
    /// What to explain, such as "guard.sees(player)" or "guard.state"
    #[arg(allow_hyphen_values = true)]
    expression: String,
    /// When, such as 1.5s or "90 ticks" [default: the last tick]
    #[arg(long, value_name = "TIME")]
    at: Option<Time>,
    /// Which of the file's cases, from 1 [default: each]
    #[arg(long, value_name = "N")]
    case: Option<usize>,
    #[command(flatten)]
    logs: Logs,
}

/// It ends well whatever the value is, and whether or not the file's expectations hold.
pub(super) fn run(
    arguments: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    let loader =
        Loader::new(registry.catalog()).for_games(&registry.games).judging(arguments.logs.open()?);
    let file = loader.load(&arguments.file);
    if file.diagnostics.has_errors() {
        return Ok(arguments.refuse(&file.diagnostics));
    }
    let cases = match arguments.case {
        _ if file.cases() == 0 => {
            return Err(format!("{} is not a scenario", path_text(&arguments.file)).into());
        }
        None => 0..file.cases(),
        Some(case) => case_index(case, file.cases()).map(|index| index..index + 1)?,
    };
    for case in cases {
        let asked = loader
            .case(&file, case)
            .and_then(|scenario| expect::question(&scenario, &arguments.expression));
        let status = match asked {
            Ok((scenario, condition)) => {
                let scenario = registry.games.play(&scenario, Start::Any);
                arguments.answer(&scenario, &condition, case, registry, out)?
            }
            Err(diagnostics) => arguments.refuse(&diagnostics),
        };
        if status != Status::Passed || out.is_closed() {
            return Ok(status);
        }
    }
    Ok(Status::Passed)
}

impl Arguments {
    fn answer(
        &self,
        scenario: &Scenario,
        condition: &Condition,
        case: usize,
        registry: &Registry,
        out: &mut Output,
    ) -> Result<Status, Refusal> {
        let (last, tick) =
            (scenario.duration, self.at.map_or(scenario.duration, |at| at.to_ticks(scenario.rate)));
        if tick > last {
            return Err(format!("`--at` is tick {tick}, past the run's last tick, {last}").into());
        }
        // A run that stops, or a game's code that panics, is reported as `run` reports it.
        let reaches = |frame: &dyn Frame| match frame.tick() < tick {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let meter = Arc::default();
        let launcher = &Metered(registry, &meter);
        let lines = during(&meter, || {
            let has_run = play(scenario, &self.file, launcher, reaches).map(drop);
            has_run.map(|()| why(scenario, launcher, condition, tick))
        });
        let lines = match lines {
            Ok(lines) => lines,
            Err(problem) => return Ok(self.report(Status::Failed, vec![*problem])),
        };
        if let Some(parameters) = &scenario.case {
            writeln!(out, "case {}: {}", case + 1, printable(parameters))?;
        }
        for (index, line) in lines.iter().flatten().enumerate() {
            writeln!(out, "{}{}", if index == 0 { "" } else { "  " }, printable(line))?;
        }
        Ok(Status::Passed)
    }

    fn refuse(&self, diagnostics: &Diagnostics) -> Status {
        let errors = diagnostics.iter().filter(|it| it.severity() == Severity::Error);
        self.report(Status::Invalid, errors.map(Problem::from).collect())
    }

    fn report(&self, status: Status, problems: Vec<Problem>) -> Status {
        remark(render_failures(&FileOutcome::unrun(&self.file, status, problems)));
        status
    }
}
