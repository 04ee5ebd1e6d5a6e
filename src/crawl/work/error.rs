//! Why a job, or the whole crawl, was broken off.

use crate::browser::{BrowserError, RateLimit};
use crate::crawl::CrawlError;

/// Why a crawl cannot go on.
pub(in crate::crawl) enum FatalCrawlError {
    /// The login expired and could not be renewed, for this reason.
    SignedOut(String),
    Failed(CrawlError),
}

impl<E: Into<CrawlError>> From<E> for FatalCrawlError {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// Why a job was broken off.
pub(super) enum JobError {
    Browser(BrowserError),
    /// The site asked for a login where there should be a page.
    AskedToSignIn,
    /// The site redirected to its sign-out page, which the guard stopped.
    SentToSignOut,
    /// A proxy answered with this status because the app behind it did not respond.
    Gateway(u16),
    /// The app kept refusing a request of the page, which may therefore show only an error.
    RateLimited(RateLimit),
}

impl From<BrowserError> for JobError {
    fn from(error: BrowserError) -> Self {
        Self::Browser(error)
    }
}
