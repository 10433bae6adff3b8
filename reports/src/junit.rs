//! A run as JUnit XML, for the test tabs of CI systems.

use std::collections::BTreeMap;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::{CaseChange, Comparison, Row, Run, Status, Trend, plain};

/// The contents of `junit.xml`, with a suite for each run.
///
/// Given a baseline's check, exactly its regressions fail, and known failures are skipped.
pub fn junit<'a>(runs: impl IntoIterator<Item = &'a Run>, check: Option<&Comparison>) -> String {
    let mut report = Report::new("fogcheck");
    report.add_test_suites(runs.into_iter().map(|run| suite(run, check)));
    report.to_string().expect("writing to memory cannot fail")
}

fn suite(run: &Run, check: Option<&Comparison>) -> TestSuite {
    let causes = run.found_causes();
    let mut regressions: BTreeMap<&str, &CaseChange> = BTreeMap::new();
    if let Some(check) = check {
        regressions.extend(check.with_trend(Trend::Regression).map(|change| (change.case.as_str(), change)));
    }

    let mut suite = TestSuite::new(plain(&run.label()));
    let properties = run.setup.identity().into_iter().filter(|(_, value)| !value.is_empty());
    suite.add_properties(properties.map(|(name, value)| (name.to_owned(), plain(&value))));
    for row in &run.rows {
        let cause = causes.get(row.case.as_str()).map_or(row.detail.clone(), |cause| cause.label.clone());
        let (mut status, message) = match regressions.remove(row.case.as_str()) {
            Some(change) => (failure(row), format!("{}; {cause}", change.describe())),
            None if row.status.is_failure() && check.is_some() => {
                (TestCaseStatus::skipped(), format!("known failure: {cause}"))
            }
            None if row.status.is_failure() => (failure(row), cause),
            None if row.status == Status::Skip => (TestCaseStatus::skipped(), cause),
            None => (TestCaseStatus::success(), cause),
        };
        status.set_message(plain(&message));
        if let Some(sample) = run.worst_samples(&row.case).first() {
            status.set_description(plain(&format!("{}; {}", sample.describe(), sample.inputs)));
        }
        let mut case = test_case(&row.case, status);
        if row.status == Status::Info {
            case.set_system_out(plain(&format!("unsettled: {message}")));
        }
        suite.add_test_case(case);
    }
    for (missing, change) in regressions {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(plain(&change.describe()));
        suite.add_test_case(test_case(missing, status));
    }
    if let Some(shortfall) = &run.setup.shortfall {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(plain(shortfall));
        suite.add_test_case(test_case("run", status));
    }
    suite
}

fn failure(row: &Row) -> TestCaseStatus {
    let lost = matches!(row.status, Status::Crash | Status::Timeout);
    let mut status = TestCaseStatus::non_success(if lost { NonSuccessKind::Error } else { NonSuccessKind::Failure });
    status.set_type(row.kind.filter(|_| row.status == Status::Fail).map_or(row.status.name(), |kind| kind.name()));
    status
}

fn test_case(name: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(plain(name), status);
    case.set_classname(plain(name.rsplit_once('.').map_or("fogcheck", |(group, _)| group)));
    case
}
