//! JUnit XML, in which a test case fails only if it makes the audit fail.

use super::markup::{Markup, element, text};
use crate::audit::outcome::{Outcome, SiteOutcome};
use crate::audit::score::GoalVerdict;

struct Case {
    name: String,
    /// `failure` or `skipped`, with the reason and its details.
    fault: Option<(&'static str, String, Vec<String>)>,
}

pub fn junit(outcome: &Outcome) -> String {
    let gates = outcome.failed_gates.iter().map(|gate| Case {
        name: gate.clone(),
        fault: Some(("failure", gate.clone(), Vec::new())),
    });
    let gates = Some(Vec::from_iter(gates)).filter(|gates| !gates.is_empty());
    let sites = outcome.sites.iter().map(|site| {
        suite(&site.name, site.crawl.as_ref().map_or(0.0, |crawl| crawl.seconds), &cases(site))
    });
    let suites = sites.chain(gates.map(|gates| suite("gates", 0.0, &gates)));
    let root = element("testsuites", &[("name", "pwg audit")], suites);
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", root.0)
}

/// One case for the site, and one for each goal. A goal that never was right is skipped.
fn cases(site: &SiteOutcome) -> Vec<Case> {
    let changes = site.changes.iter().map(ToString::to_string).collect();
    let fault = match (&site.crawl, site.regressions.is_empty()) {
        (_, false) => Some(("failure", site.regressions.join("; "), changes)),
        (None, true) => Some(("skipped", "it has no graph".to_owned(), changes)),
        (Some(_), true) => None,
    };
    let goals = site.goals.iter().map(|scored| Case {
        name: scored.goal.text.clone(),
        fault: (scored.verdict != GoalVerdict::Right).then(|| {
            let reason = format!("{} ({})", scored.verdict.name(), scored.remarks());
            (if scored.regressed { "failure" } else { "skipped" }, reason, scored.comparison())
        }),
    });
    std::iter::once(Case { name: "no regression".into(), fault }).chain(goals).collect()
}

fn suite(name: &str, seconds: f64, cases: &[Case]) -> Markup {
    let count = |kind: &str| {
        cases
            .iter()
            .flat_map(|case| &case.fault)
            .filter(|fault| fault.0 == kind)
            .count()
            .to_string()
    };
    let case = |case: &Case| {
        let fault = case.fault.as_ref().map(|(kind, reason, details)| {
            element(kind, &[("message", reason)], [text(details.join("\n"))])
        });
        element("testcase", &[("classname", name), ("name", &case.name)], fault)
    };
    let attributes: [(_, &str); 5] = [
        ("name", name),
        ("tests", &cases.len().to_string()),
        ("failures", &count("failure")),
        ("skipped", &count("skipped")),
        ("time", &seconds.to_string()),
    ];
    element("testsuite", &attributes, cases.iter().map(case))
}
