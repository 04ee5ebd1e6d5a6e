//! Why an answer could not be replayed.

use std::path::PathBuf;

use crate::browser::BrowserError;
use crate::crawl::CrawlError;
use crate::query::HowTo;
use crate::store::StoreError;

/// A failure to resolve a goal or to act on it.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    /// The graph has no confident answer.
    #[error("nothing in the graph surely does “{}”", .0.match_pattern.as_deref().unwrap_or_default())]
    Unresolved(Box<HowTo>),
    #[error("there is no answer at index {index}, as the goal has {count}; they count from 0")]
    NoSuchIndex { index: usize, count: usize },
    #[error("the graph has no web address to start from; crawl the site again")]
    NoStart,
    /// A step could not be taken, and there was no way round it.
    #[error("stopped at the step [{step}]: {cause}")]
    Stuck { step: String, cause: String },
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: std::io::Error },
    #[error(transparent)]
    Crawl(#[from] CrawlError),
    #[error(transparent)]
    Browser(#[from] BrowserError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl ReplayError {
    pub(super) fn at(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }
}
