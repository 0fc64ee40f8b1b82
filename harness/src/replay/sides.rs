//! A run's trace beside its golden one.

use std::io::{self, BufRead};

use similar::{Algorithm, capture_diff_slices};

use super::Subject;
use super::film::Row;
use crate::suite::golden_path;
use crate::trace::{Golden, Trace};

/// The lines that are shown before the first difference, and from it on.
const BEFORE: usize = 500;
const AFTER: usize = 2000;

/// The rows, or none if there is no golden trace or no difference.
pub(super) fn sides(subject: Subject<'_>, trace: &mut Trace) -> io::Result<Vec<Row>> {
    if subject.scenario.origin.is_log() {
        return Ok(Vec::new());
    }
    let Some(golden) = Golden::open(&golden_path(subject.path))? else { return Ok(Vec::new()) };
    let mut old = golden.case(subject.scenario.case.as_deref()).peekable();
    let new = trace.read()?.lines().map_while(Result::ok);
    let mut new = new.skip(subject.scenario.case.iter().len()).peekable();
    let mut rows = std::collections::VecDeque::new();
    while let Some(line) = old.next_if(|line| new.peek() == Some(line)) {
        rows.push_back([Some(line), new.next()]);
        rows.drain(..rows.len().saturating_sub(BEFORE));
    }
    let (old, new): (Vec<_>, Vec<_>) = (old.take(AFTER).collect(), new.take(AFTER).collect());
    if old.is_empty() && new.is_empty() {
        return Ok(Vec::new());
    }
    for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (old, new) = (&old[change.old_range()], &new[change.new_range()]);
        rows.extend(
            (0..old.len().max(new.len())).map(|row| [old, new].map(|side| side.get(row).cloned())),
        );
    }
    Ok(rows.into())
}
