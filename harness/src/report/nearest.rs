//! The passing entries of a whole suite that came nearest to failing.

use crate::run::{FileOutcome, Problem};
use crate::scenario::expect::Margin;

/// Of each kind, since amounts and times can't be ranked together.
const LISTED: usize = 5;

#[derive(Default)]
pub(super) struct Nearest([Vec<(f64, Option<String>, Problem)>; 2]);

impl Nearest {
    pub(super) fn add(&mut self, outcome: &FileOutcome) {
        for run in &outcome.runs {
            for (margin, problem) in &run.margins {
                let (list, size) =
                    (&mut self.0[usize::from(matches!(margin, Margin::Spare(_)))], margin.number());
                list.insert(
                    list.partition_point(|it| it.0 <= size),
                    (size, run.case.clone(), problem.clone()),
                );
                list.truncate(LISTED);
            }
        }
    }

    /// Each with its case.
    pub(super) fn all(&self) -> impl Iterator<Item = (Option<&str>, &Problem)> {
        self.0.iter().flatten().map(|(_, case, problem)| (case.as_deref(), problem))
    }
}
