//! Which URLs belong to a crawl.

use url::Url;

use super::UrlPattern;
use crate::model::{Address, Skip};

/// Where a crawl goes and what it keeps. These decide the graph, so a resumed crawl needs the same.
#[derive(Clone, Debug)]
pub struct CrawlScope {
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
    /// Whether URLs that show one state become one state.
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

impl Default for CrawlScope {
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

/// The site as it turned out to be, and the user's settings for what to visit.
#[derive(Clone)]
pub struct SiteScope {
    /// Where the start URL led, which may differ in its scheme or by `www.`.
    pub home: Url,
    pub reach: CrawlScope,
}

impl SiteScope {
    pub fn address(&self, url: &Url) -> Address {
        if self.reach.strip_tracking { Address::of(url) } else { Address::without(url, |_| false) }
    }

    pub fn is_site(&self, url: &Url) -> bool {
        let domain = self.home.host_str().unwrap_or_default().trim_start_matches("www.");
        let below = |host: &str| {
            host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        url.origin() == self.home.origin()
            || (self.reach.subdomains && url.host_str().is_some_and(below))
    }

    /// Why a URL is not to be visited, if it is not.
    pub fn refusal(&self, url: &Url) -> Option<Skip> {
        let CrawlScope { include, exclude, cross_host, .. } = &self.reach;
        if !matches!(url.scheme(), "http" | "https") || !(self.is_site(url) || cross_host.is_some())
        {
            return Some(Skip::External);
        }
        let included = include.is_empty() || include.iter().any(|pattern| pattern.matches(url));
        (!included || exclude.iter().any(|pattern| pattern.matches(url))).then_some(Skip::Excluded)
    }
}
