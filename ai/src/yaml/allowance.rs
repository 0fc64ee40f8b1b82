//! The bound on one reading's work.
//!
//! Types, parameters, aliases and `use` each let a value be read many times over, and they
//! multiply each other, so a limit on each alone leaves a small file free to take hours.

use super::{Place, Reader, grouped};

/// How many values one scenario, brain or cast may come to. The largest file that repeats nothing
/// stays below it.
const MAX_VALUES: usize = 30_000_000;

impl Reader<'_> {
    /// Counts work as so many values read, and says whether it may be done. After the first
    /// refusal, which is reported, every value is invalid and nothing more is said.
    #[inline]
    pub fn spend(&mut self, at: impl AsRef<Place>, values: usize) -> bool {
        if self.spent + values <= MAX_VALUES {
            self.spent += values;
            return true;
        }
        self.overspend(at.as_ref());
        false
    }

    #[cold]
    fn overspend(&mut self, at: &Place) {
        if !self.is_spent() {
            let limit = grouped(MAX_VALUES);
            self.error(
                at,
                format!("repeats of this take the file past the limit of {limit} values"),
            )
            .fix("shorten its lists, or let actors share their settings and `params`".to_owned());
            self.spent = MAX_VALUES + 1;
        }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.spent > MAX_VALUES
    }

    /// How many values have been read of this case. Each takes some tens of nanoseconds.
    pub fn spent(&self) -> usize {
        self.spent
    }
}
