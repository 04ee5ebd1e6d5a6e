//! Why an audit could not be done.

use std::io;
use std::path::{Path, PathBuf};

use crate::query::GoldenError;
use crate::store::StoreError;

/// Each message gives the cause, then after a semicolon the next step.
#[derive(Debug, thiserror::Error)]
pub enum AuditError {
    #[error("cannot use the sites file {}: {cause}; see docs/audit.md for its format", path.display())]
    Sites { path: PathBuf, cause: String },
    #[error("there is no site called {name}; choose among {}", known.join(", "))]
    UnknownSite { name: String, known: Vec<String> },
    #[error("cannot use {}: {cause}; check that you may use it and that the disk has room", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// Serving, signing in, crawling or reading the data failed.
    #[error("{0}")]
    Step(String),
    #[error(transparent)]
    Golden(#[from] GoldenError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl AuditError {
    /// Makes the error for a file, in `map_err`.
    pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}
