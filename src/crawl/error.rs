//! Why a crawl could not begin or go on.

use crate::advice::{advice, advise, spell_flags};
use crate::auth::AuthError;
use crate::browser::BrowserError;
use crate::secrets::Redactor;
use crate::store::StoreError;

/// A failure of a crawl.
#[derive(Debug, thiserror::Error)]
pub enum CrawlError {
    /// The site stopped answering during the crawl.
    SiteDown { url: String, cause: String },
    /// The start URL leads to another site.
    Redirected { url: String, to: String },
    /// The site's robots.txt forbids the start URL.
    Robots(String),
    /// The site's robots.txt gave a server error or no answer, which forbids every page.
    RobotsUnavailable { url: String, cause: String },
    /// The interrupted crawl was made with other settings, or by another release.
    CannotResume(&'static str),
    /// The user stopped the crawl before it had found anything.
    Interrupted,
    /// The site could not be opened or signed in to.
    Auth(#[from] AuthError),
    /// The browser failed.
    Browser(#[from] BrowserError),
    /// The store failed.
    Store(#[from] StoreError),
}

advise!(CrawlError {
    Self::SiteDown { url, cause } => advice!(
        "{url} stopped answering: {cause}";
        "when it is back, run the same command with {}", spell_flags("--resume")
    ),
    Self::Redirected { url, to } => advice!(
        "{url} redirects to {to}";
        "crawl that instead, or if it is a sign-in page, run `pwg login --by-hand {url}` first"
    ),
    Self::Robots(text) => advice!(
        "robots.txt forbids {text}";
        "if the site is yours to crawl, add --ignore-robots"
    ),
    Self::RobotsUnavailable { url, cause } => advice!(
        "cannot open {url}: its robots.txt could not be read ({cause}), which forbids every page";
        "check that the site is up, or if it is yours to crawl, add --ignore-robots"
    ),
    Self::CannotResume(text) => advice!(
        "the interrupted crawl cannot be resumed: {text}";
        "repeat its command exactly, or crawl without {}", spell_flags("--resume")
    ),
    Self::Interrupted => advice!("stopped before the first page was read"),
    Self::Auth(error) => error.advice(),
    Self::Browser(error) => error.advice(),
    Self::Store(error) => error.advice(),
});

impl CrawlError {
    /// The same error, with no secret in what it quotes from a login page.
    pub(super) fn masked(self, redactor: &Redactor) -> Self {
        if let Self::Auth(error) = self { error.masked(redactor).into() } else { self }
    }
}
