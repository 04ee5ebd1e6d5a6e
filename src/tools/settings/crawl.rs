//! How far a crawl goes and what it keeps. Tool callers can set the fields that serde does not skip.

use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::VisitFlags;
use super::values::{self, at_least_one};
use crate::crawl::{Limits, Settings};
use crate::extract::{CrawlScope, UrlPattern};
use crate::page::{PictureReader, Tesseract};
use crate::tools::{Failure, Status};

/// More windows than this would only exhaust the machine.
const MOST_WORKERS: usize = 64;

/// How many pages on other hosts are visited, unless the options say.
const MAX_CROSS_HOST: usize = 25;

#[derive(Default, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct CrawlOptions {
    /// Go on with the site's interrupted crawl
    #[arg(long, display_order = 96)]
    #[schemars(description = "Go on with the unfinished crawl.")]
    #[serde(default)]
    resume: bool,
    /// Visit every page, and click again only where a page or what it loads has changed
    #[arg(long, display_order = 96)]
    #[schemars(description = "Click only where the app changed.")]
    #[serde(default)]
    refresh: bool,
    #[command(flatten)]
    #[serde(flatten)]
    budget: Budget,
    #[command(flatten)]
    #[serde(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    #[serde(skip)]
    reading: ReadingFlags,
    #[command(flatten)]
    #[serde(skip)]
    pub visit: VisitFlags,
}

/// A time that JSON gives in whole seconds.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
struct Seconds(Duration);

impl From<u64> for Seconds {
    fn from(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds).min(values::LONGEST))
    }
}

impl From<Seconds> for u64 {
    fn from(Seconds(time): Seconds) -> Self {
        time.as_secs()
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema, clap::Args)]
#[command(next_help_heading = "Budget")]
struct Budget {
    /// Stop at this many states [default: 500]
    #[arg(long, visible_alias = "max-pages", value_name = "N", value_parser = at_least_one)]
    #[schemars(description = "Stop at this many screens.")]
    max_states: Option<usize>,
    /// Stop after this many pages visited and controls tried [default: 5000, or 10 a state]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    #[schemars(description = "Stop at this many pages and controls.")]
    max_visits: Option<usize>,
    /// Stop after this time; 0 is no limit
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| values::duration(text).map(Seconds))]
    #[schemars(description = "Stop after so many seconds.")]
    #[schemars(with = "Option<u64>")]
    time_budget: Option<Seconds>,
    /// Go at most this many clicks from the start [default: 1000]
    #[arg(long, value_name = "N")]
    #[schemars(description = "Go at most this many clicks deep.")]
    max_depth: Option<usize>,
    /// Open dialogs, menus and tabs this many clicks deep; 0 follows links only [default: 5]
    #[arg(long, value_name = "N")]
    #[serde(skip)]
    interaction_depth: Option<usize>,
    /// Try at most this many controls
    #[arg(long, value_name = "N")]
    #[serde(skip)]
    max_actions: Option<usize>,
    /// Try at most this many controls of each state
    #[arg(long, value_name = "N")]
    #[serde(skip)]
    max_actions_per_state: Option<usize>,
    /// Keep at most this many pages with one first path segment and query
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    #[serde(skip)]
    max_per_section: Option<usize>,
    /// Follow only this many links of each list; 0 skips lists
    #[arg(long, value_name = "N")]
    #[serde(skip)]
    rows_per_list: Option<usize>,
    /// How many links of a page to one first path segment make a list [default: 3]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    #[serde(skip)]
    data_list_min: Option<usize>,
    /// How many windows work at once [default: by the cores for a local site, else 2]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    #[schemars(description = "How many windows work at once.")]
    workers: Option<usize>,
    /// The least time between two page loads [default: 0 for a local site, else 0.5]
    #[arg(long, value_name = "SECONDS", value_parser = values::duration)]
    #[serde(skip)]
    delay: Option<Duration>,
    /// Publish after every N states, as well as every few seconds
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    #[serde(skip)]
    checkpoint_every: Option<usize>,
    /// Warn when one path has this share of the states [default: 0.5]
    #[arg(long, value_name = "SHARE", value_parser = values::share)]
    #[serde(skip)]
    hot_path_share: Option<f64>,
    /// Warn only when that path has this many states [default: 25]
    #[arg(long, value_name = "N")]
    #[serde(skip)]
    hot_path_min: Option<usize>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema, clap::Args)]
#[command(next_help_heading = "Scope")]
struct ScopeFlags {
    /// Visit only URLs that match this glob or regular expression; repeats
    #[arg(long, value_name = "PATTERN", value_parser = values::url_pattern)]
    #[schemars(description = "Visit only URLs that match one of these globs or regexes.")]
    #[serde(default)]
    include: Vec<String>,
    /// Visit no URL that matches this glob or regular expression; repeats
    #[arg(long, value_name = "PATTERN", value_parser = values::url_pattern)]
    #[schemars(description = "Visit no URL that matches one of these globs or regexes.")]
    #[serde(default)]
    exclude: Vec<String>,
    /// Treat the site's subdomains as part of it
    #[arg(long)]
    #[serde(skip)]
    include_subdomains: bool,
    /// Follow links and frames to other hosts too
    #[arg(long)]
    #[schemars(description = "Follow links to other hosts.")]
    #[serde(default)]
    cross_host: bool,
    /// Visit at most this many pages on other hosts [default: 25]
    #[arg(long, value_name = "N")]
    #[schemars(description = "The most pages on other hosts.")]
    max_cross_host: Option<usize>,
    /// Take no pages from the site's sitemaps
    #[arg(long)]
    #[serde(skip)]
    no_sitemap: bool,
    /// Visit what robots.txt forbids, as a crawl that is signed in does
    #[arg(long)]
    #[serde(skip)]
    ignore_robots: bool,
    /// Try only tabs, menus and the buttons of navigation
    #[arg(long)]
    #[serde(skip)]
    nav_only: bool,
    /// Also try buttons that say that they delete or change something; their writes stay blocked
    #[arg(long)]
    #[serde(skip)]
    allow_destructive: bool,
}

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Reading")]
struct ReadingFlags {
    /// Keep at most this many rows of each collection [default: 10000]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    max_rows: Option<usize>,
    /// Store no text and no collections
    #[arg(long)]
    no_capture_content: bool,
    /// Read the text of pictures and canvases with Tesseract, in English or in languages such as eng+deu
    #[arg(long, value_name = "LANGUAGES", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = Tesseract::ENGLISH, conflicts_with = "no_capture_content")]
    ocr: Option<String>,
    /// Store no forms
    #[arg(long)]
    no_read_forms: bool,
    /// Keep URLs apart even if they show the same screen
    #[arg(long)]
    no_screen_dedupe: bool,
    /// Tell URLs apart by their tracking parameters too
    #[arg(long)]
    no_strip_tracking: bool,
    /// Try a button of site-wide navigation on this many pages before predicting it [default: 2]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    chrome_evidence: Option<usize>,
}

impl CrawlOptions {
    /// Limits the number of states, unless a flag does.
    pub fn default_max_states(&mut self, states: usize) {
        self.budget.max_states.get_or_insert(states);
    }

    /// How long the crawl may take, if there is a limit.
    pub fn time_budget(&self) -> Option<Duration> {
        self.budget.time_budget.map(|Seconds(time)| time).filter(|time| !time.is_zero())
    }

    pub fn set_time_budget(&mut self, seconds: u64) {
        self.budget.time_budget = Some(seconds.into());
    }

    /// The default settings for a site, with these options applied.
    pub fn settings(&self, start: Url) -> Result<Settings, Failure> {
        let Self { budget, scope, reading, .. } = self;
        if [budget.max_states, budget.max_visits, budget.workers].contains(&Some(0)) {
            return Err(Failure::usage("max_states, max_visits and workers must be 1 or more"));
        }
        let mut settings = self.visit.settings(start)?;
        settings.site.access.ignore_robots = scope.ignore_robots;

        let limits = Limits::up_to(budget.max_states.unwrap_or(settings.limits.max_states));
        let reach = &settings.reach;
        let tesseract = reading.ocr.as_deref().map(Tesseract::find).transpose();
        let tesseract = tesseract.map_err(|error| Failure::from_advice(Status::Error, &error))?;
        Ok(Settings {
            picture_reader: tesseract.map(|found| Arc::new(PictureReader::new(found))),
            limits: Limits {
                max_visits: budget.max_visits.unwrap_or(limits.max_visits),
                time: self.time_budget(),
                ..limits
            },
            reach: CrawlScope {
                max_depth: budget.max_depth.unwrap_or(reach.max_depth),
                max_per_section: budget.max_per_section,
                data_list_min: budget.data_list_min.unwrap_or(reach.data_list_min),
                rows_per_list: budget.rows_per_list,
                cross_host: scope
                    .cross_host
                    .then_some(scope.max_cross_host.unwrap_or(MAX_CROSS_HOST)),
                subdomains: scope.include_subdomains,
                include: patterns(&scope.include)?,
                exclude: patterns(&scope.exclude)?,
                sitemap: !scope.no_sitemap,
                strip_tracking: !reading.no_strip_tracking,
                screen_dedupe: !reading.no_screen_dedupe,
                interaction_depth: budget.interaction_depth.unwrap_or(reach.interaction_depth),
                max_actions_per_state: budget.max_actions_per_state,
                max_actions: budget.max_actions,
                nav_only: scope.nav_only,
                allow_destructive: scope.allow_destructive,
                chrome_evidence: reading.chrome_evidence.unwrap_or(reach.chrome_evidence),
                max_rows: reading.max_rows.unwrap_or(reach.max_rows),
                capture_content: !reading.no_capture_content,
                read_forms: !reading.no_read_forms,
            },
            workers: budget.workers.unwrap_or(settings.workers).min(MOST_WORKERS),
            delay: budget.delay.unwrap_or(settings.delay),
            resume: self.resume,
            refresh: self.refresh,
            checkpoint_every: budget.checkpoint_every,
            hot_path_share: budget.hot_path_share.unwrap_or(settings.hot_path_share),
            hot_path_min: budget.hot_path_min.unwrap_or(settings.hot_path_min),
            ..settings
        })
    }
}

fn patterns(texts: &[String]) -> Result<Vec<UrlPattern>, Failure> {
    let parse = |text: &String| {
        text.parse().map_err(|cause| Failure::usage(format!("invalid pattern '{text}': {cause}")))
    };
    texts.iter().map(parse).collect()
}
