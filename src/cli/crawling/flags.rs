//! The flags of `crawl` and `linkcrawl`. The two commands differ only in the file that they write.

use std::time::Duration;

use url::Url;

use super::values::{self, at_least_one};
use super::{VisitFlags, note_retired};

use crate::cli::Ui;
use crate::crawl::{Limits, Settings};
use crate::extract::{CrawlScope, UrlPattern};
use crate::tools::Failure;

/// More windows than this would only exhaust the machine.
const MOST_WORKERS: usize = 64;

#[derive(clap::Args)]
pub struct CrawlFlags {
    /// Print the summary as JSON
    #[arg(long)]
    pub json: bool,
    /// Show no progress
    #[arg(long)]
    quiet: bool,
    /// Go on with the site's interrupted crawl
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    visit: VisitFlags,
    #[command(flatten)]
    retired: Retired,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Budget")]
struct Budget {
    /// Stop at this many states [default: 500]
    #[arg(long, visible_alias = "max-pages", value_name = "N", value_parser = at_least_one)]
    max_states: Option<usize>,
    /// Stop after this many pages visited and controls tried [default: 5000, or 10 a state]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    max_visits: Option<usize>,
    /// Stop after this time; 0 is no limit
    #[arg(long, value_name = "SECONDS", value_parser = values::duration)]
    time_budget: Option<Duration>,
    /// Go at most this many clicks from the start [default: 1000]
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    /// Open dialogs, menus and tabs this many clicks deep; 0 follows links only [default: 5]
    #[arg(long, value_name = "N")]
    interaction_depth: Option<usize>,
    /// Try at most this many controls
    #[arg(long, value_name = "N")]
    max_actions: Option<usize>,
    /// Try at most this many controls of each state
    #[arg(long, value_name = "N")]
    max_actions_per_state: Option<usize>,
    /// Keep at most this many pages with one first path segment and query
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    max_per_section: Option<usize>,
    /// Follow only this many links of each list; 0 skips lists
    #[arg(long, value_name = "N")]
    rows_per_list: Option<usize>,
    /// How many links of a page to one first path segment make a list [default: 3]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    data_list_min: Option<usize>,
    /// How many windows work at once [default: by the cores for a local site, else 2]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    workers: Option<usize>,
    /// The least time between two page loads [default: 0 for a local site, else 0.5]
    #[arg(long, value_name = "SECONDS", value_parser = values::duration)]
    delay: Option<Duration>,
    /// Publish after every N states, as well as every few seconds
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    checkpoint_every: Option<usize>,
    /// Warn when one path has this share of the states [default: 0.5]
    #[arg(long, value_name = "SHARE", value_parser = values::share)]
    hot_path_share: Option<f64>,
    /// Warn only when that path has this many states [default: 25]
    #[arg(long, value_name = "N")]
    hot_path_min: Option<usize>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Scope")]
struct ScopeFlags {
    /// Visit only URLs that match this glob or regular expression; repeats
    #[arg(long, value_name = "PATTERN")]
    include: Vec<UrlPattern>,
    /// Visit no URL that matches this glob or regular expression; repeats
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<UrlPattern>,
    /// Treat the site's subdomains as part of it
    #[arg(long)]
    include_subdomains: bool,
    /// Follow links and frames to other hosts too
    #[arg(long)]
    cross_host: bool,
    /// Visit at most this many pages on other hosts
    #[arg(long, value_name = "N", default_value_t = 25)]
    max_cross_host: usize,
    /// Take no pages from the site's sitemaps
    #[arg(long)]
    no_sitemap: bool,
    /// Visit what robots.txt forbids, as a crawl that is signed in does
    #[arg(long)]
    ignore_robots: bool,
    /// Try only tabs, menus and the buttons of navigation
    #[arg(long)]
    nav_only: bool,
    /// Also try buttons that say that they delete or change something; their writes stay blocked
    #[arg(long)]
    allow_destructive: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
struct Reading {
    /// Keep at most this many rows of each collection [default: 10000]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    max_rows: Option<usize>,
    /// Store no text and no collections
    #[arg(long, overrides_with = "capture_content")]
    no_capture_content: bool,
    #[arg(long, hide = true)]
    capture_content: bool,
    /// Store no forms
    #[arg(long, overrides_with = "read_forms")]
    no_read_forms: bool,
    #[arg(long, hide = true)]
    read_forms: bool,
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

/// The original's flags that have nothing left to set.
#[derive(clap::Args)]
struct Retired {
    #[arg(long, hide = true)]
    settle_poll: Option<String>,
    #[arg(long, hide = true)]
    settle_delay: Option<String>,
    #[arg(long, alias = "no-single-url", hide = true)]
    single_url: bool,
    #[arg(long, alias = "no-capture-form-states", hide = true)]
    capture_form_states: bool,
    #[arg(long, hide = true)]
    skip_writes: bool,
    #[arg(long, hide = true)]
    solve: bool,
}

impl CrawlFlags {
    /// Sets the most states, unless a flag has.
    pub fn up_to(mut self, states: usize) -> Self {
        self.budget.max_states.get_or_insert(states);
        self
    }

    pub fn settings(self, start: Url, ui: &Ui) -> Result<Settings, Failure> {
        let Self { budget, scope, reading, .. } = self;
        self.retired.note(ui);
        let mut settings = self.visit.settings(start, ui)?;
        settings.site.access.ignore_robots = scope.ignore_robots;

        let limits = Limits::up_to(budget.max_states.unwrap_or(settings.limits.max_states));
        let reach = &settings.reach;
        Ok(Settings {
            limits: Limits {
                max_visits: budget.max_visits.unwrap_or(limits.max_visits),
                time: budget.time_budget.filter(|time| !time.is_zero()),
                ..limits
            },
            reach: CrawlScope {
                max_depth: budget.max_depth.unwrap_or(reach.max_depth),
                max_per_section: budget.max_per_section,
                data_list_min: budget.data_list_min.unwrap_or(reach.data_list_min),
                rows_per_list: budget.rows_per_list,
                cross_host: scope.cross_host.then_some(scope.max_cross_host),
                subdomains: scope.include_subdomains,
                include: scope.include,
                exclude: scope.exclude,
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
                capture_content: reading.capture_content || !reading.no_capture_content,
                read_forms: reading.read_forms || !reading.no_read_forms,
            },
            workers: budget.workers.unwrap_or(settings.workers).min(MOST_WORKERS),
            delay: budget.delay.unwrap_or(settings.delay),
            resume: self.resume,
            checkpoint_every: budget.checkpoint_every,
            hot_path_share: budget.hot_path_share.unwrap_or(settings.hot_path_share),
            hot_path_min: budget.hot_path_min.unwrap_or(settings.hot_path_min),
            ..settings
        })
    }
}

impl Retired {
    fn note(&self, ui: &Ui) {
        let on_events = "pwg waits for the page's own events";
        let flags = [
            (self.settle_poll.is_some(), "--settle-poll", on_events),
            (self.settle_delay.is_some(), "--settle-delay", on_events),
            (
                self.single_url,
                "--[no-]single-url",
                "each state is told apart by its own route and content",
            ),
            (
                self.capture_form_states,
                "--[no-]capture-form-states",
                "a form is always part of a state",
            ),
            (self.skip_writes, "--skip-writes", "writes are always skipped and blocked"),
            (self.solve, "--solve", "pwg solves no challenges"),
        ];
        note_retired(&flags, ui);
    }
}
