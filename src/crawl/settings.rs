//! A crawl's settings.

use std::sync::Arc;
use std::time::Duration;

use url::Url;

use crate::auth::SiteSettings;
use crate::extract::CrawlScope;
use crate::model::SiteKey;
use crate::page::PictureReader;

/// How to crawl one site.
#[derive(Clone, Debug)]
pub struct Settings {
    pub site: SiteSettings,
    pub limits: Limits,
    pub reach: CrawlScope,
    /// Origins whose frames are read although `reach` leaves them out.
    pub frame_origins: Vec<String>,
    /// Reads the text of pictures, if that is wanted.
    pub picture_reader: Option<Arc<PictureReader>>,
    /// How many windows work at once.
    pub workers: usize,
    /// The least time between two page loads, over all workers.
    pub delay: Duration,
    /// Whether to go on with an interrupted crawl.
    pub resume: bool,
    /// Whether to take the results of clicks from the last crawl where nothing has changed.
    pub refresh: bool,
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

/// A time budget up to this long is spent on breadth. A longer one is taken for a timeout.
const SHORT_BUDGET: Duration = Duration::from_secs(300);

impl Limits {
    pub(super) fn is_short_of_time(&self) -> bool {
        self.time.is_some_and(|time| time <= SHORT_BUDGET)
    }

    /// Limits for this many states, with enough visits to find them.
    pub fn up_to(max_states: usize) -> Self {
        Self { max_states, max_visits: max_states.saturating_mul(10).max(5000), time: None }
    }
}

impl Settings {
    /// The defaults for a site. One that is not on this machine gets fewer workers and a pause
    /// between pages.
    pub fn new(start: Url) -> Self {
        let local = SiteKey::is_local(&start);
        let cores = std::thread::available_parallelism().map_or(2, usize::from);
        Self {
            site: SiteSettings::new(start),
            limits: Limits::up_to(500),
            reach: CrawlScope::default(),
            frame_origins: Vec::new(),
            picture_reader: None,
            workers: if local { (cores + 1).min(6) } else { 2 },
            delay: Duration::from_millis(if local { 0 } else { 500 }),
            resume: false,
            refresh: false,
            checkpoint_every: None,
            hot_path_share: 0.5,
            hot_path_min: 25,
        }
    }
}
