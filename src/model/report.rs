//! How a crawl went.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a crawl did and left out. It is stored with each snapshot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct CrawlReport {
    /// The URL where the crawl began.
    pub start: String,
    /// The site's key: its host, with the port if that is not the default.
    pub host: String,
    /// Whether the crawl ran out of work with nothing cut by a budget or lost to a login.
    pub complete: bool,
    /// Why it stopped: `frontier-exhausted`, `hit-max-states(N)`, `hit-max-visits(N)`,
    /// `hit-max-depth(N)`, the same form for other limits, `signed-out`, `pages-need-login`,
    /// `only-login-form`, `start-page-empty`, `stopped` or `in-progress`.
    pub stopped: String,
    /// What the graph holds.
    #[serde(flatten)]
    pub counts: Counts,
    /// The deepest that the crawl was allowed to go, in clicks.
    pub max_depth: usize,
    /// Pages visited and controls tried.
    pub visits: usize,
    /// Documents that the browser loaded.
    pub page_loads: usize,
    /// How long the crawl took.
    pub seconds: f64,
    /// Where that time went. After a resume, it covers only the last run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<TimeSpent>,
    /// For a refresh, how many controls were not tried again, because nothing had changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reused: Option<usize>,
    /// Whether the crawl was signed in.
    pub signed_in: bool,
    /// Whether the crawl had no login, and its start page asked for one or led to nothing else.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_login: bool,
    /// Whether script errors and failed requests were recorded.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub errors_recorded: bool,
    /// How many addresses and controls were left alone, by reason.
    pub skipped: BTreeMap<String, usize>,
    /// The writes that the guard stopped.
    pub blocked: Vec<BlockedRequest>,
    /// The POSTs that passed because they looked like reads, each as its method and path. Left out if
    /// there were none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inferred_reads: Vec<String>,
    /// The other origins whose frames were read as parts of pages. Left out if there were none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frame_origins: Vec<String>,
    /// What the user should know about the result.
    pub warnings: Vec<String>,
}

impl CrawlReport {
    /// Why the crawl stopped, if it is known to be incomplete.
    pub(crate) fn cut(&self) -> Option<&str> {
        (!self.complete && !self.stopped.is_empty()).then_some(&self.stopped)
    }

    /// Why the crawl ended. A graph that no crawl of pwg's made may give no known reason.
    pub(crate) fn stop(&self) -> Option<Stop> {
        let limit = self.stopped.split(['(', ')']).nth(1).and_then(|limit| limit.parse().ok());
        Stop::all(limit.unwrap_or(0)).find(|stop| stop.to_string() == self.stopped)
    }
}

/// Where a crawl's time went, in seconds. The workers' times are averages, so that all but `storing`
/// add up to the time of the crawl.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct TimeSpent {
    /// Starting the browser and signing in.
    pub starting: f64,
    /// Opening windows.
    pub opening_windows: f64,
    /// Loading pages, or having the app's router show them, until they had settled.
    pub loading: f64,
    /// Using controls, until the page had settled.
    pub clicking: f64,
    /// Reading pages.
    pub reading: f64,
    /// Keeping to the delay, a rate limit, or another worker's turn at a token refresh.
    pub pausing: f64,
    /// The rest of the workers' jobs, such as comparing pages and checking responses.
    pub other: f64,
    /// Waiting for a job that depended on another worker's result.
    pub idle: f64,
    /// Writing the graph, which goes on beside the workers.
    pub storing: f64,
}

/// The size of a graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Counts {
    /// Pages, dialogs, menus, tabs and panels.
    pub states: usize,
    /// Ways from a state to another state or to an address.
    pub edges: usize,
    /// Controls that open a form or fetch a file.
    pub triggers: usize,
    /// Structures that states share.
    pub templates: usize,
    /// Distinct forms.
    pub forms: usize,
    /// Distinct download controls.
    pub downloads: usize,
}

/// A kind of write that the guard stopped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BlockedRequest {
    /// Its method and path.
    pub request: String,
    /// How many states and controls tried it.
    pub count: usize,
    /// A state that stayed empty because the request was blocked.
    pub emptied: Option<String>,
    /// The narrowest flag that would let it through, given when a state stayed empty, unless the
    /// request says that it writes.
    pub allow: Option<String>,
}

/// Why a crawl ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The crawl is still running.
    InProgress,
    Exhausted,
    MaxStates(usize),
    MaxVisits(usize),
    MaxDepth(usize),
    /// The budget, in seconds.
    TimeBudget(u64),
    /// Another limit left something out: its flag, which is one of [`CAP_FLAGS`], and its value.
    Cap(&'static str, usize),
    /// The login expired and could not be renewed.
    SignedOut,
    /// It ran out of work, but some pages asked for a login in place of their content.
    PagesNeedLogin,
    /// It had no login, and found nothing but a login form and the forms around that.
    OnlyLoginForm,
    /// It ran out of work, but the start page showed next to nothing after a request was blocked.
    StartPageEmpty,
    /// The user stopped it.
    Interrupted,
}

/// The flags that a [`Stop::Cap`] can name.
const CAP_FLAGS: [&str; 6] = [
    "interaction-depth",
    "max-actions",
    "max-actions-per-state",
    "max-cross-host",
    "max-per-section",
    "rows-per-list",
];

impl Stop {
    /// Every reason, with this value for those that have a limit.
    fn all(limit: usize) -> impl Iterator<Item = Self> {
        let others = [
            Self::InProgress,
            Self::Exhausted,
            Self::MaxStates(limit),
            Self::MaxVisits(limit),
            Self::MaxDepth(limit),
            Self::TimeBudget(limit as u64),
            Self::SignedOut,
            Self::PagesNeedLogin,
            Self::OnlyLoginForm,
            Self::StartPageEmpty,
            Self::Interrupted,
        ];
        others.into_iter().chain(CAP_FLAGS.map(|flag| Self::Cap(flag, limit)))
    }

    /// The flag whose limit ended the crawl, without its dashes, and the limit.
    pub fn limit(self) -> Option<(&'static str, u64)> {
        match self {
            Self::MaxStates(limit) => Some(("max-states", limit as u64)),
            Self::MaxVisits(limit) => Some(("max-visits", limit as u64)),
            Self::MaxDepth(limit) => Some(("max-depth", limit as u64)),
            Self::TimeBudget(limit) => Some(("time-budget", limit)),
            Self::Cap(flag, limit) => Some((flag, limit as u64)),
            _ => None,
        }
    }

    /// Whether the crawl ran out of work or of budget, so that its graph joins the site's history.
    pub fn is_finished(self) -> bool {
        !matches!(self, Self::InProgress | Self::Interrupted | Self::SignedOut)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InProgress => f.write_str("in-progress"),
            Self::Exhausted => f.write_str("frontier-exhausted"),
            Self::MaxStates(limit) => write!(f, "hit-max-states({limit})"),
            Self::MaxVisits(limit) => write!(f, "hit-max-visits({limit})"),
            Self::MaxDepth(limit) => write!(f, "hit-max-depth({limit})"),
            Self::TimeBudget(limit) => write!(f, "hit-time-budget({limit})"),
            Self::Cap(flag, limit) => write!(f, "hit-{flag}({limit})"),
            Self::SignedOut => f.write_str("signed-out"),
            Self::PagesNeedLogin => f.write_str("pages-need-login"),
            Self::OnlyLoginForm => f.write_str("only-login-form"),
            Self::StartPageEmpty => f.write_str("start-page-empty"),
            Self::Interrupted => f.write_str("stopped"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{CrawlReport, Stop};

    #[test]
    fn a_report_gives_back_its_stop() {
        let stop_of = |stopped| CrawlReport { stopped, ..CrawlReport::default() }.stop();
        for stop in Stop::all(12) {
            assert_eq!(stop_of(stop.to_string()), Some(stop));
            if let Some((flag, limit)) = stop.limit() {
                assert_eq!(stop.to_string(), format!("hit-{flag}({limit})"));
            }
        }
        assert_eq!(stop_of("not-crawled".into()), None);
    }
}
