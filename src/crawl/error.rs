//! Why a crawl could not begin or go on.

use crate::auth::AuthError;
use crate::browser::BrowserError;
use crate::secrets::Redactor;
use crate::store::StoreError;

/// A failure of a crawl. Each message names the cause and the next step.
#[derive(Debug, thiserror::Error)]
pub enum CrawlError {
    /// The site stopped answering during the crawl.
    #[error(
        "{url} stopped answering: {cause}; when it is back, run the same command with --resume"
    )]
    SiteDown {
        /// The start URL.
        url: String,
        /// What happened.
        cause: String,
    },
    /// The start URL leads to another site.
    #[error(
        "{url} redirects to {to}; crawl that instead, or if it is a sign-in page, run `pwg login --by-hand {url}` first"
    )]
    Redirected {
        /// The start URL.
        url: String,
        /// The other site's origin.
        to: String,
    },
    /// The site's robots.txt forbids the start URL.
    #[error("robots.txt forbids {0}; if the site is yours to crawl, add --ignore-robots")]
    Robots(String),
    /// The site's robots.txt gave a server error or no answer, which forbids every page.
    #[error(
        "cannot open {url}: its robots.txt could not be read ({cause}), which forbids every page; check that the site is up, or if it is yours to crawl, add --ignore-robots"
    )]
    RobotsUnavailable {
        /// The page that was to be loaded.
        url: String,
        /// What happened.
        cause: String,
    },
    /// The interrupted crawl was made with other settings, or by another release.
    #[error(
        "the interrupted crawl cannot be resumed: {0}; repeat its command exactly, or crawl without --resume"
    )]
    CannotResume(&'static str),
    /// The user stopped the crawl before it had found anything.
    #[error("stopped before the first page was read")]
    Interrupted,
    /// The site could not be opened or signed in to.
    #[error(transparent)]
    Auth(#[from] AuthError),
    /// The browser failed.
    #[error(transparent)]
    Browser(#[from] BrowserError),
    /// The store failed.
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl CrawlError {
    /// The same error, with no secret in what it quotes from a login page.
    pub(super) fn masked(self, redactor: &Redactor) -> Self {
        if let Self::Auth(error) = self { error.masked(redactor).into() } else { self }
    }
}
