//! What an audit found. Every report is made from this.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::Serialize;

use super::goal::{AuditGoal, Status, Verb};
use super::score::{GoalVerdict, Reply, is_right};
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
        let (total, by_phrasing) = totals(&sites);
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

    /// What an audit with no regression says.
    pub fn all_clear(&self) -> &'static str {
        let is_cut = |site: &SiteOutcome| site.crawl.as_ref().is_some_and(|it| it.cut().is_some());
        if self.sites.iter().any(|site| site.golden == Golden::Partial || is_cut(site)) {
            "No regression in what was compared, but a crawl stopped early."
        } else {
            "No regression."
        }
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

/// The sum of some sites' scores, and the same for each phrasing.
pub fn totals<'s>(
    sites: impl IntoIterator<Item = &'s SiteOutcome>,
) -> (Tally, BTreeMap<String, Tally>) {
    let (mut total, mut by_phrasing) = (Tally::default(), BTreeMap::<_, Tally>::new());
    for (phrasing, &tally) in sites.into_iter().flat_map(|site| &site.by_phrasing) {
        total += tally;
        *by_phrasing.entry(phrasing.clone()).or_default() += tally;
    }
    (total, by_phrasing)
}

#[derive(Debug, Default, Serialize)]
pub struct SiteOutcome {
    pub name: String,
    /// Whether only its totals are given.
    pub sealed: bool,
    /// None if there was no graph to score.
    pub crawl: Option<CrawlReport>,
    /// Pages that repeat another's URL or content.
    pub duplicates: usize,
    #[serde(flatten)]
    pub checks: Checks,
    pub golden: Golden,
    /// How it differs from its golden snapshot: causes, worst first, each with its consequences.
    pub changes: Vec<Difference>,
    /// The states and routes that only one of the two crawls reached before it stopped.
    pub not_compared: Vec<String>,
    pub total: Tally,
    pub by_phrasing: BTreeMap<String, Tally>,
    pub goals: Vec<Scored>,
    pub regressions: Vec<String>,
}

impl SiteOutcome {
    pub fn add(&mut self, scored: Scored) {
        let tally = Tally::of(&scored);
        self.total += tally;
        *self.by_phrasing.entry(scored.goal.phrasing().to_owned()).or_default() += tally;
        self.goals.push(scored);
    }

    /// Removes all that tells of a single goal or page. The crawl's warnings stay if data changed,
    /// because that must be traced.
    pub fn seal(&mut self) {
        self.goals.clear();
        for replayed in self.checks.replays.iter_mut().flatten() {
            (replayed.goal, replayed.trouble) = (String::new(), Vec::new());
        }
        self.checks.replays.iter_mut().for_each(|all| all.sort_by_key(|one| one.arrival as u8));
        let is_unchanged = self.checks.data_changed.as_ref().is_none_or(Vec::is_empty);
        if let Some(crawl) = self.crawl.as_mut().filter(|_| is_unchanged) {
            crawl.skipped.clear();
            crawl.blocked.clear();
            crawl.inferred_reads.clear();
            crawl.warnings.clear();
        }
    }
}

/// How a site compares with its golden snapshot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Golden {
    #[default]
    None,
    Same,
    /// No difference was found, but a crawl stopped early.
    Partial,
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
    /// The same in sentences, which name the field or the step.
    pub reasons: Vec<String>,
    /// Whether it was right when the golden snapshot was written, and no longer is.
    pub regressed: bool,
    /// Whether the graph has the expected URL, label and text at all. None if none is expected.
    pub in_graph: Option<bool>,
    #[serde(flatten)]
    pub reply: Reply,
}

impl Scored {
    /// A goal of a site that could not be crawled. Even a trap is not right then.
    pub fn unanswered(goal: &AuditGoal) -> Self {
        Self {
            goal: goal.clone(),
            verdict: GoalVerdict::Missed,
            faults: Vec::new(),
            reasons: Vec::new(),
            regressed: false,
            in_graph: goal.expect.names_a_place().then_some(false),
            reply: Reply::default(),
        }
    }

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
        std::iter::once(expected).chain(self.reply.lines()).chain(self.reasons.clone()).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub goals: usize,
    pub right: usize,
    pub missed: usize,
    pub wrong: usize,
    /// How many goals expect a URL, a label or a text, and how many of those the graph has.
    pub sought: usize,
    pub in_graph: usize,
    /// How many how-to goals have an answer. Of those, for how many a right action comes first, sure or
    /// not, and for how many it is the answer or among the choices.
    pub answerable: usize,
    pub first: usize,
    pub offered: usize,
}

impl Tally {
    fn of(scored: &Scored) -> Self {
        let count = |verdict| usize::from(scored.verdict == verdict);
        let Scored { goal, reply, .. } = scored;
        let is_answerable = goal.verb == Verb::Howto && goal.expect.status == Status::Ok;
        let mut offered = reply.answers.iter().chain(&reply.choices).filter(|_| is_answerable);
        let position = offered.position(|one| is_right(&goal.expect, one));
        Self {
            answerable: usize::from(is_answerable),
            first: usize::from(position == Some(0)),
            offered: usize::from(position.is_some()),
            goals: 1,
            right: count(GoalVerdict::Right),
            missed: count(GoalVerdict::Missed),
            wrong: count(GoalVerdict::Wrong),
            sought: usize::from(scored.in_graph.is_some()),
            in_graph: usize::from(scored.in_graph == Some(true)),
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.goals += other.goals;
        self.right += other.right;
        self.missed += other.missed;
        self.wrong += other.wrong;
        self.sought += other.sought;
        self.in_graph += other.in_graph;
        self.answerable += other.answerable;
        self.first += other.first;
        self.offered += other.offered;
    }
}
