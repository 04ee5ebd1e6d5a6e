//! Which URLs belong to a crawl.

use url::Url;

use super::Reach;
use crate::model::{Address, Skip};

/// The site as it turned out to be, and the user's settings for what to visit.
#[derive(Clone)]
pub(super) struct Scope {
    /// Where the start URL led, which may differ in its scheme or by `www.`.
    pub home: Url,
    pub reach: Reach,
}

impl Scope {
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
        let Reach { include, exclude, cross_host, .. } = &self.reach;
        if !matches!(url.scheme(), "http" | "https") || !(self.is_site(url) || cross_host.is_some())
        {
            return Some(Skip::External);
        }
        let included = include.is_empty() || include.iter().any(|pattern| pattern.matches(url));
        (!included || exclude.iter().any(|pattern| pattern.matches(url))).then_some(Skip::Excluded)
    }
}
