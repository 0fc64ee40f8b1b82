//! The command line. Each command has a file, and says how it went with a [`Status`].

mod audit;
mod bless;
mod check;
mod completions;
mod coverage;
mod explore;
mod init;
mod logs;
mod mutate;
mod output;
mod play;
mod progress;
mod replay;
mod run;
mod schema;
mod suite;
mod trace;
mod watch;
mod why;

use std::ffi::OsString;
use std::fmt::Display;
use std::process::ExitCode;

use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::output::{Output, print_error};
use self::suite::Paths;
use crate::Registry;
use crate::game::Games;
use crate::run::Status;
use crate::text::counted;

/// Regression tests for game AI
#[derive(Parser)]
#[command(name = "stakeout", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Run each scenario in the game that its `engine` names, and read no golden trace
    #[arg(long, global = true)]
    engine: bool,
}

const AFTER_HELP: &str = "\
The command of a scenario's `game` comes from stakeout.toml, or follows `--` on this line.

Exit status:
  0  all is well
  1  an expectation, a golden trace, a lint or an audit failed, or a change to a brain went unnoticed
  2  invalid input or usage, or no scenario was found";

#[derive(Subcommand)]
enum Command {
    /// Run scenarios, and compare each with its golden trace
    Run(run::Arguments),
    /// Write the golden traces of scenarios whose expectations hold
    Bless(bless::Arguments),
    /// Validate scenarios, brains and queries without running them
    Check(Paths),
    /// Print a scenario's trace
    Trace(trace::Arguments),
    /// Give the value of an expression at some time, and its cause
    Why(why::Arguments),
    /// Write a page that plays a run, or a still picture of it
    Replay(replay::Arguments),
    /// Open a scenario in a browser, to poke its agents and edit it while it runs
    Play(play::Arguments),
    /// Search variations of scenarios, and write each finding as a short scenario
    Explore(explore::Arguments),
    /// Check that no tick allocates, and that every run gives the same bits
    Audit(audit::Arguments),
    /// List the states, transitions and tasks of each brain that no scenario reaches
    Coverage(coverage::Arguments),
    /// List the changes to brains, queries and senses that no scenario notices
    Mutate(Paths),
    /// Make a small project to start from
    Init(init::Arguments),
    /// Print a JSON Schema, for completion and hover text in an editor
    Schema(schema::Arguments),
    /// Print completions for a shell
    Completions(completions::Arguments),
}

/// The commands that take `--engine`.
const IN_ENGINE: [&str; 7] = ["run", "check", "trace", "why", "replay", "explore", "audit"];

impl Cli {
    /// The other commands know of `--engine` only so as to refuse it, and their help leaves it out.
    fn grammar() -> clap::Command {
        let hidden = Arg::new("engine").long("engine").action(ArgAction::SetTrue).hide(true);
        Self::command().mut_subcommands(|it| match IN_ENGINE.contains(&it.get_name()) {
            true => it,
            false => it.arg(hidden.clone().global(true)),
        })
    }

    /// With whether its command takes `--engine`.
    fn read(words: Vec<OsString>) -> Result<(Self, bool), clap::Error> {
        let matches = Self::grammar().try_get_matches_from(words)?;
        let has_engine = matches.subcommand_name().is_some_and(|it| IN_ENGINE.contains(&it));
        Ok((Self::from_arg_matches(&matches)?, has_engine))
    }
}

/// Why a command could not do its work at all.
struct Refusal(String);

impl<T: Display> From<T> for Refusal {
    fn from(cause: T) -> Self {
        Self(cause.to_string())
    }
}

/// The index of the case that `--case` names, in a file that has this many.
fn case_index(case: usize, cases: usize) -> Result<usize, Refusal> {
    match (1..=cases).contains(&case) {
        true => Ok(case - 1),
        false => {
            Err(format!("there is no case {case}: the file has {}", counted(cases, "case")).into())
        }
    }
}

/// Runs the `stakeout` command line with a game's own parts, so that a studio's binary is:
///
/// ```no_run
/// // Only `audit` needs this.
/// #[global_allocator]
/// static ALLOCATOR: stakeout::Audited = stakeout::Audited::SYSTEM;
///
/// fn main() -> std::process::ExitCode {
///     stakeout::main(stakeout::Registry::new())
/// }
/// ```
pub fn main(mut registry: Registry) -> ExitCode {
    let (mut out, mut words) = (Output::new(), Vec::from_iter(std::env::args_os()));
    let game = words.iter().position(|word| word == "--").map(|at| words.drain(at..).skip(1));
    let game: Option<Vec<_>> = game.map(Iterator::collect);
    let is_blank = game.as_ref().is_some_and(Vec::is_empty);
    registry.games = Games::with_command(game);
    let result = match Cli::read(words) {
        Ok(_) if is_blank => Err("`--` must be followed by the command of a game".into()),
        Ok((cli, false)) if cli.engine => {
            let [most @ .., last] = IN_ENGINE;
            Err(format!("`--engine` is for `{}` and `{last}`", most.join("`, `")).into())
        }
        Ok((cli, _)) => {
            registry.games.in_engine = cli.engine;
            dispatch(cli.command, &registry, &mut out)
        }
        Err(usage) => {
            let _ = usage.print();
            Ok(if usage.use_stderr() { Status::Invalid } else { Status::Passed })
        }
    };
    let written = out.finish().map_err(|error| format!("can't write the output: {error}").into());
    let status =
        result.and_then(|status| written.map(|()| status)).unwrap_or_else(|Refusal(why)| {
            print_error(why);
            Status::Invalid
        });
    ExitCode::from(match status {
        Status::Passed => 0,
        Status::Failed => 1,
        Status::Invalid => 2,
    })
}

fn dispatch(command: Command, registry: &Registry, out: &mut Output) -> Result<Status, Refusal> {
    match command {
        Command::Run(arguments) => run::run(&arguments, registry, out),
        Command::Bless(arguments) => bless::run(&arguments, registry, out),
        Command::Check(paths) => check::run(&paths, registry, out),
        Command::Trace(arguments) => trace::run(&arguments, registry, out),
        Command::Why(arguments) => why::run(&arguments, registry, out),
        Command::Replay(arguments) => replay::run(&arguments, registry, out),
        Command::Play(arguments) => play::run(&arguments, registry, out),
        Command::Explore(arguments) => explore::run(&arguments, registry, out),
        Command::Audit(arguments) => audit::run(&arguments, registry, out),
        Command::Coverage(arguments) => coverage::run(&arguments, registry, out),
        Command::Mutate(paths) => mutate::run(&paths, registry, out),
        Command::Init(arguments) => init::run(&arguments, registry, out),
        Command::Schema(arguments) => schema::run(&arguments, registry, out),
        Command::Completions(arguments) => completions::run(&arguments, out),
    }
}
