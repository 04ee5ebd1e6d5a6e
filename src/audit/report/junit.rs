//! JUnit XML, in which a test case fails only if it makes the audit fail.

use std::iter::once;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};

use crate::audit::outcome::{Outcome, SiteOutcome};
use crate::audit::score::GoalVerdict;
use crate::model::printable;
use crate::query::diff_report::text_lines;

pub fn junit(outcome: &Outcome) -> Result<String, SerializeError> {
    let mut report = Report::new("pwg audit");
    report.add_test_suites(outcome.sites.iter().map(site_suite));
    if !outcome.failed_gates.is_empty() {
        let gates = outcome.failed_gates.iter();
        report.add_test_suite(suite("gates", gates.map(|gate| (&**gate, fault(true, gate, &[])))));
    }
    report.to_string()
}

/// One case for the site, and one for each goal. A goal that never was right is skipped.
fn site_suite(site: &SiteOutcome) -> TestSuite {
    let changes = text_lines(&site.changes, &site.not_compared);
    let whole = if !site.regressions.is_empty() {
        fault(true, &site.regressions.join("; "), &changes)
    } else if site.crawl.is_none() {
        fault(false, "it has no graph", &changes)
    } else {
        TestCaseStatus::success()
    };
    let goals = site.goals.iter().map(|scored| {
        let status = if scored.verdict == GoalVerdict::Right {
            TestCaseStatus::success()
        } else {
            let reason = format!("{} ({})", scored.verdict.name(), scored.remarks());
            fault(scored.regressed, &reason, &scored.comparison())
        };
        (&*scored.goal.text, status)
    });
    let mut suite = suite(&site.name, once(("no regression", whole)).chain(goals));
    let seconds = site.crawl.as_ref().map_or(0.0, |crawl| crawl.seconds);
    suite.time = Duration::try_from_secs_f64(seconds).ok();
    suite
}

fn suite<'a>(name: &str, cases: impl Iterator<Item = (&'a str, TestCaseStatus)>) -> TestSuite {
    let mut suite = TestSuite::new(name);
    for (title, status) in cases {
        let mut case = TestCase::new(printable(title), status);
        case.set_classname(name);
        suite.add_test_case(case);
    }
    suite
}

/// The status of a case that did not pass: failed if it fails the audit, else skipped.
fn fault(fails: bool, reason: &str, details: &[String]) -> TestCaseStatus {
    let mut status = if fails {
        TestCaseStatus::non_success(NonSuccessKind::Failure)
    } else {
        TestCaseStatus::skipped()
    };
    status.set_message(printable(reason)).set_description(printable(&details.join("\n")));
    status
}
