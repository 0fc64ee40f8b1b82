//! `--format junit`: a test suite for each file, and a test case for each run.

use std::io::{self, Write};
use std::path::{Component, Path};

use anstream::adapter::strip_str;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::text::render_run;
use super::{Report, Tally};
use crate::run::{FileOutcome, Outcome, Status};
use crate::text::{path_text, printable};

#[derive(Default)]
pub(super) struct Junit(Vec<TestSuite>);

impl Report for Junit {
    fn file(&mut self, outcome: &FileOutcome, _: &mut dyn Write) -> io::Result<()> {
        let file = printable(&path_text(&outcome.file)).into_owned();
        let (mut suite, class) = (TestSuite::new(&file), class_name(&outcome.file));
        for run in &outcome.runs {
            let mut case = TestCase::new(&*printable(&run.title()), status(run));
            case.set_classname(&class).extra.insert("file".into(), (&file).into());
            suite.add_test_case(case);
        }
        self.0.extend((!outcome.runs.is_empty()).then_some(suite));
        Ok(())
    }

    fn finish(&mut self, _: &Tally, out: &mut dyn Write) -> io::Result<()> {
        let mut report = quick_junit::Report::new("stakeout");
        report.add_test_suites(self.0.drain(..));
        out.write_all(report.to_string().map_err(io::Error::other)?.as_bytes())
    }
}

/// `scenarios.yard.gate`. Servers take what follows the last dot for a class, and the rest for its
/// package.
fn class_name(file: &Path) -> String {
    let file = file.with_extension("");
    let names = file.components().filter(|part| matches!(part, Component::Normal(_)));
    let names = names.map(|name| printable(&name.as_os_str().to_string_lossy()).replace('.', "_"));
    names.collect::<Vec<_>>().join(".")
}

fn status(run: &Outcome) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(match run.status {
        Status::Passed => return TestCaseStatus::success(),
        Status::Failed => NonSuccessKind::Failure,
        Status::Invalid => NonSuccessKind::Error,
    });
    if let Some(first) = run.failures.first() {
        status.set_message(&*printable(&first.message));
    }
    status.set_description(strip_str(&render_run(run)).to_string().trim_end());
    status
}
