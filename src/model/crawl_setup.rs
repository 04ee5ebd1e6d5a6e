//! How a crawl was set up, so that it can be repeated or resumed.

use serde::{Deserialize, Serialize};

/// The settings of a crawl, named as the `crawl` tool takes them. A default is `None` or empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CrawlSetup {
    pub start: String,
    pub max_states: Option<usize>,
    pub max_visits: Option<usize>,
    /// In seconds.
    pub time_budget: Option<u64>,
    pub max_depth: Option<usize>,
    /// `None` if links to other hosts were not followed.
    pub max_cross_host: Option<usize>,
    pub workers: Option<usize>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub no_session: bool,
    /// The other flags that changed where it went or what it kept. Their values may be secret, and
    /// are left out.
    pub other_flags: Vec<String>,
}
