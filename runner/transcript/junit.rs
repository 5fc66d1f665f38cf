//! Replays as JUnit XML: a suite for each transcript, and a case for each box.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Case, Replay};

pub fn xml(replays: &[Replay]) -> anyhow::Result<String> {
    let mut report = Report::new("orbium");
    for replay in replays {
        let name = replay.path.display().to_string();
        let mut suite = TestSuite::new(&name);
        suite.add_test_cases(replay.cases.iter().map(|case| test_case(&name, case)));
        report.add_test_suite(suite);
    }
    Ok(report.to_string()?)
}

fn test_case(suite: &str, case: &Case) -> TestCase {
    let mut status = TestCaseStatus::success();
    if let Some(first) = case.failures.first() {
        let details: Vec<_> = case
            .failures
            .iter()
            .map(|failure| anstream::adapter::strip_str(&failure.render(suite)).to_string())
            .collect();
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(&first.message).set_description(details.join("\n\n"));
    }
    let mut test = TestCase::new(&case.name, status);
    test.set_classname(suite).set_time(Duration::from_secs_f64(case.seconds));
    test
}
