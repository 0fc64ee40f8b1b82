//! Shows on standard error how far a slow command has come.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use stakeout_ai::yaml::grouped;

use super::output::remark;
use crate::run::Meter;

/// A quick suite shows no progress bar, and a slow one redraws it this often.
pub(super) const REDRAW: Duration = Duration::from_millis(200);
/// The wait for the first line of a log. Each later one is twice as long, up to the longest.
const FIRST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// So many are a long run, whatever is in them.
const MANY_FILES: usize = 1000;

/// Shows the meter for as long as work on one file takes.
pub(super) fn during<T>(meter: &Meter, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        // With no thread to spare, the work goes on unseen.
        _ = thread::Builder::new().spawn_scoped(scope, move || {
            let mut progress = Progress::new(1, meter);
            while ended.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                progress.show(0);
            }
        });
        work()
    })
}

/// A bar on a terminal, which is cleared when dropped; and a line now and then in a log.
pub(super) struct Progress<'a> {
    bar: Option<ProgressBar>,
    files: usize,
    meter: &'a Meter,
    shown: Instant,
    wait: Duration,
}

impl<'a> Progress<'a> {
    pub(super) fn new(files: usize, meter: &'a Meter) -> Self {
        let bar = io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("[{bar:24}] {msg}, {elapsed}");
            ProgressBar::with_draw_target(Some(files as u64), ProgressDrawTarget::hidden())
                .with_style(style.expect("the template is fixed").progress_chars("=> "))
        });
        let wait = if bar.is_some() { REDRAW } else { FIRST_WAIT };
        Self { bar, files, meter, shown: Instant::now(), wait }
    }

    /// Takes how many files are done.
    pub(super) fn show(&mut self, files: usize) {
        if self.shown.elapsed() < self.wait {
            return;
        }
        let (done, known) = self.meter.ticks();
        let (done, known, all) = (grouped(done), grouped(known), self.files);
        let words = format!("{files}/{all} files, {done} of {known} ticks so far");
        match &self.bar {
            Some(bar) => {
                if bar.is_hidden() {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                }
                bar.set_position(files as u64);
                bar.set_message(words);
            }
            // A small suite prints the same bytes however busy the machine is.
            None if self.files < MANY_FILES && !self.meter.is_long() => return,
            None => {
                remark(format_args!("running: {words}\n"));
                self.wait = LONGEST_WAIT.min(2 * self.wait);
            }
        }
        self.shown = Instant::now();
    }

    /// Takes the bar away while something else is printed.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}
