//! The two HTML reports. Each is one file, with no script and nothing to fetch.

use super::tables::{PHRASING_HEADINGS, SITE_HEADINGS, phrasing_rows, site_rows};
use crate::audit::outcome::{Outcome, SiteOutcome};
use crate::audit::score::{Answered, Reply};
use crate::audit::{GoalVerdict, Trial};
use crate::export::html::{self, Markup, element, leaf, list, page};
use crate::model::CrawlReport;
use crate::query::diff_report::{Folded, action_summary, fold, not_compared_line};

pub fn audit_page(outcome: &Outcome) -> String {
    let (total, regressions) = (outcome.total, Vec::from_iter(outcome.regressions()));
    let with = if outcome.ranking == "model" { "with" } else { "without" };
    let score = format!("{} of {} goals are right, {with} the model.", total.right, total.goals);
    let mut body = vec![
        match regressions.len() {
            0 => leaf("p", "banner right", format!("{} {score}", outcome.all_clear())),
            _ => leaf("p", "banner wrong", format!("Regression. {score}")),
        },
        list("ul", &regressions),
        table(SITE_HEADINGS, site_rows(outcome)),
        leaf("p", "aside", LEGEND),
        table(PHRASING_HEADINGS, phrasing_rows(outcome)),
    ];
    body.extend(outcome.sites.iter().filter(|site| site.crawl.is_some()).map(site_section));
    page("pwg audit", body)
}

const LEGEND: &str = "A + marks a crawl that a limit cut short. “In graph” counts the goals whose \
    URL and label the graph has, whatever the ranking.";

fn site_section(site: &SiteOutcome) -> Markup {
    let mut parts = vec![leaf("h2", "", &site.name)];
    parts.extend(site.crawl.as_ref().map(about));
    if !site.changes.is_empty() {
        let item = |Folded { cause, shown, hidden }| {
            let lines = shown.iter().map(ToString::to_string);
            let lines = lines.chain((hidden > 0).then(|| format!("and {hidden} more")));
            element("li", &[], [html::text(cause), list("ul", &Vec::from_iter(lines))])
        };
        parts.push(leaf("h3", "", "Changes since the golden snapshot"));
        parts.push(element("ul", &[], fold(&site.changes).map(item)));
    }
    let notes =
        action_summary(&site.changes).into_iter().chain(not_compared_line(&site.not_compared));
    parts.extend(notes.map(|note| leaf("p", "", note)));
    parts.extend(site.goals.iter().map(|scored| {
        let (name, expected) = (scored.verdict.name(), format!("Expected {}", scored.goal.expect));
        let head = [name.as_str(), &scored.goal.text, &scored.remarks()];
        card(head, scored.verdict != GoalVerdict::Right, &[expected], &scored.reply)
    }));
    element("section", &[], parts)
}

pub fn trial_page(crawl: &CrawlReport, trials: &[Trial]) -> String {
    let tally = ["pass", "fail", "unrated"].map(|name| {
        format!("{} {name}", trials.iter().filter(|trial| trial.rating_name() == name).count())
    });
    let cards = trials.iter().map(|trial| {
        card([trial.rating_name(), &trial.goal.text, ""], true, &trial.remarks(), &trial.reply)
    });
    let head = [leaf("p", "banner", tally.join(", ")), about(crawl)];
    page(&format!("pwg test of {}", crawl.host), head.into_iter().chain(cards).collect())
}

fn about(crawl: &CrawlReport) -> Markup {
    let end = if crawl.complete { "complete" } else { &crawl.stopped };
    let line = format!("{} states from {} · {end}", crawl.counts.states, crawl.start);
    element("div", &[("class", "aside")], [leaf("p", "", line), list("ul", &crawl.warnings)])
}

/// A goal with its answers.
fn card(
    [verdict, goal, remarks]: [&str; 3],
    open: bool,
    notes: &[String],
    reply: &Reply,
) -> Markup {
    let summary = [
        leaf("span", &format!("badge {verdict}"), verdict),
        leaf("b", "", goal),
        leaf("span", "aside", remarks),
    ];
    let mut parts = vec![element("summary", &[], summary)];
    parts.extend(notes.iter().map(|note| leaf("p", "note", note)));
    parts.extend(reply.answers.iter().map(|answer| route("Answered", answer)));
    if reply.answers.is_empty() {
        parts.push(leaf("p", "", "Answered no match"));
        parts.extend(reply.nearest.iter().map(|nearest| route("Nearest", nearest)));
    }
    element("details", if open { &[("open", "")] } else { &[] }, parts)
}

fn route(role: &str, answer: &Answered) -> Markup {
    let line = |name: &str, items: &[String]| match items {
        [] => Markup::default(),
        _ => leaf("p", "aside", format!("{name}: {}", items.join(" · "))),
    };
    let parts = [
        leaf("p", "", format!("{role} {answer}")),
        list("ol", &answer.steps),
        line("Fields", &answer.fields),
        line("Why", &answer.why),
    ];
    element("div", &[], parts)
}

fn table<const N: usize>(headings: [&str; N], rows: Vec<[String; N]>) -> Markup {
    html::table(headings, rows.into_iter().map(|row| row.map(|cell| leaf("td", "", cell)).into()))
}
