//! Why an answer could not be replayed.

use std::path::PathBuf;

use crate::advice::{advice, advise};
use crate::browser::BrowserError;
use crate::crawl::CrawlError;
use crate::query::HowTo;
use crate::query::records::RecordError;
use crate::store::StoreError;

/// A failure to resolve a goal or to act on it.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    /// The graph has no confident answer.
    Unresolved(Box<HowTo>),
    NoSuchIndex {
        index: usize,
        count: usize,
    },
    /// The answer that a person was shown is no longer one.
    AnswerGone,
    /// No single record could be chosen, and nothing was sent.
    Record(#[from] RecordError),
    NoStart,
    /// A step could not be taken, and there was no way round it.
    Stuck {
        step: String,
        cause: String,
    },
    File {
        path: PathBuf,
        #[source]
        cause: std::io::Error,
    },
    Crawl(#[from] CrawlError),
    Browser(#[from] BrowserError),
    Store(#[from] StoreError),
}

advise!(ReplayError {
    Self::Unresolved(found) => advice!(
        "nothing in the graph surely does “{}”", found.match_pattern.as_deref().unwrap_or_default()
    ),
    Self::NoSuchIndex { index, count } => advice!(
        "there is no answer at index {index}, as the goal has {count}; they count from 0"
    ),
    Self::AnswerGone => advice!(
        "the site's graph has changed, and no longer has this answer";
        "ask again"
    ),
    Self::NoStart => advice!("the graph has no web address to start from"; "crawl the site again"),
    Self::Stuck { step, cause } => advice!("stopped at the step [{step}]: {cause}"),
    Self::File { path, cause } => advice!("cannot use {}: {cause}", path.display()),
    Self::Record(error) => error.advice(),
    Self::Crawl(error) => error.advice(),
    Self::Browser(error) => error.advice(),
    Self::Store(error) => error.advice(),
});

impl ReplayError {
    pub(super) fn at(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }
}
