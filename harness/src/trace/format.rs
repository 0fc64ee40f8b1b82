//! The text of a trace.
//!
//! ```text
//! stakeout trace 1
//! case pace: 3
//!     60    1.000s  guard noticed player: by sight, at (8.00, 0.00)
//! ```
//!
//! A `case` line opens each run of a scenario that has cases. What stands before an event's first
//! colon is its gist, by which a diff knows the event again when its tick or details have changed.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use stakeout_ai::{Rate, Tick};
use tempfile::SpooledTempFile;

use crate::text::{Fixed, printable};

/// The first line. Its number goes up whenever the same run would be worded differently, and traces
/// of the old number must then still be compared.
pub(crate) const HEADER: &str = "stakeout trace 1";
pub(super) const FORMAT_NAME: &str = "stakeout trace ";
pub(super) const CASE: &str = "case ";

/// Past this many bytes a trace moves to a temporary file, so memory does not grow with ticks.
const BYTES_IN_MEMORY: usize = 1 << 20;

/// Lines of a trace as they are written.
pub(crate) struct Trace {
    text: BufWriter<SpooledTempFile>,
    /// The first failure to write, kept for whoever reads the trace.
    error: Option<io::Error>,
    /// Metres a second, of the fastest actor, where a tolerance needs it.
    pub(super) top_speed: f64,
}

impl Trace {
    pub(crate) fn new() -> Self {
        Self {
            text: BufWriter::new(SpooledTempFile::new(BYTES_IN_MEMORY)),
            error: None,
            top_speed: 0.0,
        }
    }

    pub(crate) fn line(&mut self, line: &str) {
        if self.error.is_none() {
            self.error = writeln!(self.text, "{}", printable(line).trim_end()).err();
        }
    }

    pub(super) fn case(&mut self, label: &str) {
        self.line(&format!("{CASE}{label}"));
    }

    pub(super) fn event(&mut self, tick: Tick, rate: Rate, words: impl Display) {
        self.line(&format!("{tick:>6} {:>8}s  {words}", Fixed::<3>(rate.seconds(tick))));
    }

    /// All that has been written, from the start.
    pub(crate) fn read(&mut self) -> io::Result<impl BufRead> {
        if let Some(error) = &self.error {
            return Err(io::Error::other(format!("a long trace needs a temporary file: {error}")));
        }
        self.text.rewind()?;
        Ok(BufReader::new(self.text.get_mut()))
    }

    /// Adds all of another trace's lines.
    pub(crate) fn append(&mut self, other: &mut Self) {
        if self.error.is_none() {
            self.error = other.error.take().or_else(|| {
                other.read().and_then(|mut text| io::copy(&mut text, &mut self.text)).err()
            });
        }
    }
}

/// An event's line, taken apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TraceLine<'a> {
    pub(super) tick: Tick,
    pub(super) seconds: &'a str,
    pub(super) gist: &'a str,
    pub(super) details: &'a str,
}

impl<'a> TraceLine<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let (tick, rest) = line.trim_start().split_once(char::is_whitespace)?;
        let (seconds, words) = rest.trim_start().split_once(char::is_whitespace)?;
        let (seconds, words) = (seconds.strip_suffix('s')?, words.trim_start());
        let (gist, details) = words.split_once(": ").unwrap_or((words, ""));
        Some(Self { tick: tick.parse().ok()?, seconds, gist, details })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_reads_back_from_one_line_whatever_its_words_hold() {
        let mut trace = Trace::new();
        trace.event(90, Rate::default(), "guard failed shoot: out of\nammo: sorry");
        let lines: Vec<_> = trace.read().unwrap().lines().map(Result::unwrap).collect();
        assert_eq!(lines, ["    90    1.500s  guard failed shoot: out of ammo: sorry"]);
        let (gist, details) = ("guard failed shoot", "out of ammo: sorry");
        assert_eq!(
            TraceLine::parse(&lines[0]),
            Some(TraceLine { tick: 90, seconds: "1.500", gist, details })
        );
    }

    #[test]
    fn a_long_trace_leaves_memory_and_loses_no_line() {
        let mut trace = Trace::new();
        (0..40_000).for_each(|tick| trace.event(tick, Rate::default(), "guard noticed player"));
        assert!(trace.text.get_ref().is_rolled());
        assert_eq!(trace.read().unwrap().lines().count(), 40_000);
    }
}
