//! Verdicts as JUnit XML, which CI servers show.

use std::io;
use std::path::Path;

use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestSuite};

use crate::error::Result;
use crate::files::output;
use crate::files::output::Kind;
use crate::messages::harmless;

pub struct Suite {
    pub name: String,
    pub cases: Vec<Case>,
    pub properties: Vec<(&'static str, String)>,
}

pub struct Case {
    pub name: String,
    pub outcome: CaseResult,
}

pub enum CaseResult {
    Passed,
    Failed { headline: String, details: String },
    Skipped(String),
}

pub fn write(path: &Path, suites: impl IntoIterator<Item = Suite>) -> Result<()> {
    let mut report = Report::new("sneakpath");
    report.add_test_suites(suites.into_iter().map(test_suite));
    output::write(path, Kind::Junit, |file| report.serialize(file).map_err(io::Error::other))
}

fn test_suite(Suite { name, cases, properties }: Suite) -> TestSuite {
    let suite_name = &*harmless(&name);
    let mut suite = TestSuite::new(suite_name);
    suite.add_properties(properties.into_iter().map(|(name, value)| Property::new(name, value)));
    for Case { name, outcome } in cases {
        let mut case = TestCase::new(&*harmless(&name), status(outcome));
        case.set_classname(suite_name);
        suite.add_test_case(case);
    }
    suite
}

fn status(outcome: CaseResult) -> TestCaseStatus {
    match outcome {
        CaseResult::Passed => TestCaseStatus::success(),
        CaseResult::Failed { headline, details } => {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_message(&*harmless(&headline)).set_description(&*harmless(&details));
            status
        }
        CaseResult::Skipped(why) => {
            let mut status = TestCaseStatus::skipped();
            status.set_message(&*harmless(&why));
            status
        }
    }
}
