//! The requests of a page that were answered with 429, so that it may show an error for its content.

use std::collections::{BTreeMap, HashSet};

use url::{Origin, Url};

use super::guard::{Guard, PausedRequest};

/// A request of a page that was answered with 429.
#[derive(Clone, Debug)]
pub struct RateLimit {
    /// Its URL, without the query.
    pub endpoint: String,
    pub retry_after: Option<String>,
    /// Whether it was for the app, and not for a third party.
    pub is_to_app: bool,
}

#[derive(Default)]
pub(super) struct RateLimits {
    /// By URL. One that the page has repeated with success is removed.
    refused: BTreeMap<String, RateLimit>,
    /// The origins that the page has sent an `Authorization` header, which are the app's.
    authorized: HashSet<Origin>,
}

impl RateLimits {
    pub fn note_request(&mut self, request: &PausedRequest<'_>) {
        if request.header("authorization").is_some() {
            self.authorized.insert(request.url.origin());
        }
    }

    pub fn note_answer(
        &mut self,
        guard: &Guard,
        url: &str,
        status: u16,
        retry_after: Option<&str>,
    ) {
        if status != 429 {
            self.refused.remove(url);
        } else if let Ok(parsed) = Url::parse(url) {
            let is_to_app = self.authorized.contains(&parsed.origin())
                || guard.site.as_ref().is_none_or(|site| domain_of(site) == domain_of(&parsed));
            let endpoint = parsed.origin().ascii_serialization() + parsed.path();
            let retry_after = retry_after.map(str::to_owned);
            self.refused.insert(url.to_owned(), RateLimit { endpoint, retry_after, is_to_app });
        }
    }

    /// Forgets them all, and gives one: the app's, if any is.
    pub fn take(&mut self) -> Option<RateLimit> {
        let all = std::mem::take(&mut self.refused).into_values();
        all.max_by_key(|limit| (limit.is_to_app, limit.retry_after.is_some()))
    }
}

/// A URL's IP address, or the last two labels of its host name.
fn domain_of(url: &Url) -> Vec<&str> {
    match url.domain() {
        Some(domain) => domain.rsplit('.').take(2).collect(),
        None => url.host_str().into_iter().collect(),
    }
}
