//! How long to wait when a server says that it is busy.

use std::time::{Duration, SystemTime};

use super::SharedSite;
use crate::browser::{Document, RateLimit, lock};

/// How often a page is asked for again when the server says that it is busy.
const RETRIES: u32 = 3;

/// The same for a page whose requests to the app were refused. It needs all of them to pass at once.
const API_RETRIES: u32 = 5;

/// The longest `Retry-After` that is waited for. Past it, the page is recorded as failed.
const LONGEST_PAUSE: Duration = Duration::from_secs(120);

/// How long to wait before asking for a document again, if that is worth it.
pub(super) fn pause_for(document: &Document, retries: u32) -> Option<Duration> {
    let asked = document.retry_after.as_deref().and_then(parse_retry_after);
    let pause = match document.status {
        429 => asked.unwrap_or(Duration::from_secs(1 << retries)),
        503 => asked?,
        _ => return None,
    };
    (retries < RETRIES && pause <= LONGEST_PAUSE).then_some(pause)
}

impl SharedSite {
    /// Makes every worker wait as a refused request asks, and says whether to repeat its page. A
    /// third party that has once kept refusing is not waited for again.
    pub(super) fn waits_out(&self, limit: &RateLimit, retries: u32) -> bool {
        let asked = limit.retry_after.as_deref().and_then(parse_retry_after);
        let pause = asked.unwrap_or(Duration::from_secs(1 << retries));
        let most = if limit.is_to_app { API_RETRIES } else { RETRIES };
        let mut given_up = lock(&self.refusing_third_parties);
        if retries < most && pause <= LONGEST_PAUSE && !given_up.contains(&limit.endpoint) {
            self.hold_off(pause);
            return true;
        }
        if !limit.is_to_app {
            given_up.insert(limit.endpoint.clone());
        }
        false
    }
}

/// Why a page or a control was given up.
pub(super) fn cause(limit: &RateLimit) -> String {
    format!("{} kept answering 429 (too many requests)", limit.endpoint)
}

/// Reads seconds or a date.
fn parse_retry_after(value: &str) -> Option<Duration> {
    let until = || {
        let date = httpdate::parse_http_date(value.trim()).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    };
    value.trim().parse().ok().map(Duration::from_secs).or_else(until)
}
