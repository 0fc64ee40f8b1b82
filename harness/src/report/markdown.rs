//! `--format markdown`: a summary for a pull request, of which behaviours changed and where.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use super::nearest::Nearest;
use super::{Report, Tally, Wording};
use crate::run::{FileOutcome, Problem};
use crate::text::{path_text, printable};

/// The items of a list, and the scenarios of an item. A comment on GitHub holds 65,536 characters.
const MOST_ITEMS: usize = 40;
const MOST_SCENARIOS: usize = 5;

pub(super) struct Markdown {
    wording: Wording,
    /// Each with its scenarios, after its place in the first.
    behaviours: BTreeMap<String, (usize, Vec<String>)>,
    drifts: Vec<String>,
    failures: Vec<String>,
    measured: Vec<String>,
    warnings: BTreeSet<String>,
    nearest: Nearest,
}

/// Text as code, in which no character is markup, a mention or a link.
fn code(text: &str) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", printable(text))
}

fn item(problem: &Problem, case: Option<&str>) -> String {
    let line = problem.excerpt.as_ref().map(|at| format!(":{}", at.line)).unwrap_or_default();
    let case = case.map(|case| format!(" [{case}]")).unwrap_or_default();
    format!("{}: {}", code(&format!("{}{line}{case}", problem.file)), code(&problem.message))
}

fn capped(mut items: Vec<String>, most: usize) -> Vec<String> {
    if let more @ 1.. = items.len().saturating_sub(most) {
        items.truncate(most);
        items.push(format!("and {more} more"));
    }
    items
}

impl Markdown {
    pub(super) fn new(wording: Wording) -> Self {
        let (behaviours, drifts, failures, measured, warnings, nearest) = Default::default();
        Self { wording, behaviours, drifts, failures, measured, warnings, nearest }
    }
}

impl Report for Markdown {
    fn file(&mut self, outcome: &FileOutcome, _: &mut dyn Write) -> io::Result<()> {
        let file = path_text(&outcome.file);
        self.nearest.add(outcome);
        self.measured.extend(outcome.summary.iter().map(|it| format!("{}: {it}", code(&file))));
        self.warnings.extend(outcome.warnings.iter().map(|it| item(it, None)));
        for run in &outcome.runs {
            let scenario =
                code(&run.case.as_ref().map_or(file.clone(), |case| format!("{file} [{case}]")));
            let others = run
                .failures
                .iter()
                .filter(|it| run.shift.is_none() || !it.file.ends_with(".trace"));
            self.failures.extend(others.map(|it| item(it, run.case.as_deref())));
            let Some(shift) = &run.shift else { continue };
            for (place, behaviour) in shift.behaviours.iter().enumerate() {
                let (_, scenarios) =
                    self.behaviours.entry(behaviour.clone()).or_insert((place, Vec::new()));
                scenarios.push(scenario.clone());
            }
            let drift = shift.drift.as_ref().filter(|_| shift.behaviours.is_empty());
            self.drifts.extend(drift.map(|drift| format!("{scenario}: {drift}")));
        }
        Ok(())
    }

    fn finish(&mut self, tally: &Tally, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "## Stakeout: {}", tally.summary(self.wording))?;
        let mut behaviours = Vec::from_iter(&self.behaviours);
        behaviours
            .sort_by_key(|(_, (place, scenarios))| (*place, std::cmp::Reverse(scenarios.len())));
        let behaviours = behaviours.into_iter().map(|(behaviour, (_, scenarios))| {
            format!(
                "{} in {}",
                code(behaviour),
                capped(scenarios.clone(), MOST_SCENARIOS).join(", ")
            )
        });
        let margins = self.nearest.all().map(|(case, problem)| item(problem, case));
        for (title, items) in [
            ("Behaviours that changed", behaviours.collect()),
            ("Failures", self.failures.clone()),
            ("Only times and places moved", self.drifts.clone()),
            ("Nearest to failing", margins.collect()),
            ("Measured", self.measured.clone()),
            ("Warnings", self.warnings.iter().cloned().collect()),
        ] {
            if !items.is_empty() {
                writeln!(out, "\n### {title}\n\n- {}", capped(items, MOST_ITEMS).join("\n- "))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_text_can_leave_its_code_span() {
        assert_eq!(super::code("@all <b>"), "`@all <b>`");
        assert_eq!(super::code("`a`` \n# b"), "``` `a``  # b ```");
    }
}
