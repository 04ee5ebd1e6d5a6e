//! What an audit found. Every report is made from this.

use std::collections::BTreeMap;

use serde::Serialize;

use super::goal::AuditGoal;
use super::score::{GoalVerdict, Reply};
use super::visit::Checks;
use crate::model::CrawlReport;
use crate::query::Difference;

#[derive(Debug, Serialize)]
pub struct Outcome {
    /// `ok` or `regression`.
    pub status: &'static str,
    /// `words`, or `model` if the sentence encoder was used.
    pub ranking: &'static str,
    pub total: Tally,
    pub by_phrasing: BTreeMap<String, Tally>,
    /// Gates on the whole audit that failed.
    pub failed_gates: Vec<String>,
    pub sites: Vec<SiteOutcome>,
}

impl Outcome {
    /// `baseline` is the fewest goals that must be right.
    pub fn new(
        sites: Vec<SiteOutcome>,
        ranking: &'static str,
        baseline: usize,
        forbid_duplicates: bool,
    ) -> Self {
        let (mut total, mut by_phrasing) = (Tally::default(), BTreeMap::<_, Tally>::new());
        for scored in sites.iter().flat_map(|site| &site.goals) {
            total.add(scored);
            by_phrasing.entry(scored.goal.phrasing().to_owned()).or_default().add(scored);
        }
        let duplicated = sites.iter().filter(|site| forbid_duplicates && site.duplicates > 0);
        let mut failed_gates: Vec<_> =
            duplicated.map(|site| format!("{} has duplicate states", site.name)).collect();
        if total.right < baseline {
            failed_gates.push(format!("{} goals are right, fewer than {baseline}", total.right));
        }
        let mut outcome = Self { status: "ok", ranking, total, by_phrasing, failed_gates, sites };
        if outcome.regressions().next().is_some() {
            outcome.status = "regression";
        }
        outcome
    }

    /// How many replays arrived by clicks, by a URL, and not at all.
    pub fn replays(&self) -> [usize; 3] {
        super::replay::tally(
            self.sites.iter().flat_map(|site| site.checks.replays.iter().flatten()),
        )
    }

    pub fn regressions(&self) -> impl Iterator<Item = String> {
        let of_sites = self.sites.iter().flat_map(|site| {
            site.regressions.iter().map(|regression| format!("{}: {regression}", site.name))
        });
        of_sites.chain(self.failed_gates.iter().cloned())
    }
}

#[derive(Debug, Default, Serialize)]
pub struct SiteOutcome {
    pub name: String,
    /// None if there was no graph to score.
    pub crawl: Option<CrawlReport>,
    /// Pages that repeat another's URL or content.
    pub duplicates: usize,
    #[serde(flatten)]
    pub checks: Checks,
    pub golden: Golden,
    /// How it differs from its golden snapshot.
    pub changes: Vec<Difference>,
    pub total: Tally,
    pub goals: Vec<Scored>,
    pub regressions: Vec<String>,
}

/// How a site compares with its golden snapshot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Golden {
    #[default]
    None,
    Same,
    Differs,
    Updated,
}

#[derive(Debug, Serialize)]
pub struct Scored {
    #[serde(flatten)]
    pub goal: AuditGoal,
    pub verdict: GoalVerdict,
    /// The parts of `expect` that a wrong answer fails.
    pub faults: Vec<&'static str>,
    /// Whether it was right when the golden snapshot was written, and no longer is.
    pub regressed: bool,
    /// Whether the graph has the expected URL and label at all. None if neither is expected.
    pub in_graph: Option<bool>,
    #[serde(flatten)]
    pub reply: Reply,
}

impl Scored {
    /// What to know about the verdict, in a few words.
    pub fn remarks(&self) -> String {
        let remarks = [
            Some(self.goal.phrasing().to_owned()),
            (!self.faults.is_empty()).then(|| format!("fails {}", self.faults.join(", "))),
            (self.in_graph == Some(false)).then(|| "not in the graph".to_owned()),
            self.regressed.then(|| "was right".to_owned()),
        ];
        remarks.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    /// What was expected, then what was answered.
    pub fn comparison(&self) -> Vec<String> {
        let expected = format!("expected {}", self.goal.expect);
        std::iter::once(expected).chain(self.reply.lines()).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub goals: usize,
    pub right: usize,
    pub missed: usize,
    pub wrong: usize,
    /// How many goals expect a URL or a label, and how many of those the graph has.
    pub sought: usize,
    pub in_graph: usize,
}

impl Tally {
    pub fn add(&mut self, scored: &Scored) {
        self.goals += 1;
        *match scored.verdict {
            GoalVerdict::Right => &mut self.right,
            GoalVerdict::Missed => &mut self.missed,
            GoalVerdict::Wrong => &mut self.wrong,
        } += 1;
        self.sought += usize::from(scored.in_graph.is_some());
        self.in_graph += usize::from(scored.in_graph == Some(true));
    }
}
