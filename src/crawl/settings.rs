//! What a crawl is told.

use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use super::UrlPattern;
use crate::browser::Launch;
use crate::model::SiteKey;
use crate::page::Patience;

/// How to crawl one site.
#[derive(Clone, Debug)]
pub struct Settings {
    pub start: Url,
    pub limits: Limits,
    pub reach: Reach,
    pub access: Access,
    pub browser: Launch,
    pub patience: Patience,
    /// How many windows work at once.
    pub workers: usize,
    /// The least time between two page loads, over all workers.
    pub delay: Duration,
    /// Whether to go on with an interrupted crawl.
    pub resume: bool,
    /// Publish after this many new states, as well as on a timer.
    pub checkpoint_every: Option<usize>,
    /// Warn when one path has this share of the states, and at least `hot_path_min` of them.
    pub hot_path_share: f64,
    pub hot_path_min: usize,
}

/// When a crawl stops. These may differ when it is resumed.
#[derive(Clone, Debug)]
pub struct Limits {
    pub max_states: usize,
    /// Pages visited and controls tried.
    pub max_visits: usize,
    pub time: Option<Duration>,
}

impl Limits {
    /// For this many states, with enough visits to find them.
    pub fn up_to(max_states: usize) -> Self {
        Self { max_states, max_visits: max_states.saturating_mul(10).max(5000), time: None }
    }
}

/// Where a crawl goes and what it keeps. These decide the graph, so a resumed crawl needs the same.
#[derive(Clone, Debug)]
pub struct Reach {
    /// In clicks from the start.
    pub max_depth: usize,
    /// The most states of one first path segment and query.
    pub max_per_section: Option<usize>,
    /// How many links of one section make a list, of which `rows_per_list` are followed.
    pub data_list_min: usize,
    pub rows_per_list: Option<usize>,
    /// The most states on other hosts, if those are visited at all.
    pub cross_host: Option<usize>,
    pub subdomains: bool,
    pub include: Vec<UrlPattern>,
    pub exclude: Vec<UrlPattern>,
    pub sitemap: bool,
    pub strip_tracking: bool,
    /// Whether URLs that show one screen become one state.
    pub screen_dedupe: bool,
    /// How many clicks deep dialogs, menus and tabs are opened on a page.
    pub interaction_depth: usize,
    pub max_actions_per_state: Option<usize>,
    pub max_actions: Option<usize>,
    /// Whether only tabs, menus and the buttons of navigation are tried.
    pub nav_only: bool,
    /// Whether buttons that say that they delete or change something are tried, behind the guard.
    pub allow_destructive: bool,
    /// How often a button of site-wide navigation must do the same before that is predicted.
    pub chrome_evidence: usize,
    /// The most rows kept of a collection.
    pub max_rows: usize,
    pub capture_content: bool,
    pub read_forms: bool,
}

/// How a crawl gets in.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub login_config: Option<PathBuf>,
    /// Whether to leave a session saved by `pwg login` unused.
    pub no_session: bool,
    /// A part of a URL that means that the user is signed out.
    pub auth_path: Option<String>,
    /// A shell command that renews the saved session.
    pub relogin_command: Option<String>,
    pub ignore_robots: bool,
}

impl Settings {
    /// The defaults for a site. One that is not on this machine gets fewer workers and a pause
    /// between pages.
    pub fn new(start: Url) -> Self {
        let local = SiteKey::is_local(&start);
        let cores = std::thread::available_parallelism().map_or(2, usize::from);
        let mut browser = Launch::default();
        browser.guard.site = Some(start.clone());
        Self {
            start,
            limits: Limits::up_to(500),
            reach: Reach::default(),
            access: Access::default(),
            browser,
            patience: Patience::default(),
            workers: if local { (cores + 1).min(6) } else { 2 },
            delay: Duration::from_millis(if local { 0 } else { 500 }),
            resume: false,
            checkpoint_every: None,
            hot_path_share: 0.5,
            hot_path_min: 25,
        }
    }
}

impl Default for Reach {
    fn default() -> Self {
        Self {
            max_depth: 1000,
            max_per_section: None,
            data_list_min: 3,
            rows_per_list: None,
            cross_host: None,
            subdomains: false,
            include: Vec::new(),
            exclude: Vec::new(),
            sitemap: true,
            strip_tracking: true,
            screen_dedupe: true,
            interaction_depth: 5,
            max_actions_per_state: None,
            max_actions: None,
            nav_only: false,
            allow_destructive: false,
            chrome_evidence: 2,
            max_rows: 10_000,
            capture_content: true,
            read_forms: true,
        }
    }
}
