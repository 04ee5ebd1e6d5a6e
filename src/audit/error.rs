//! Why an audit could not be done.

use std::io;
use std::path::{Path, PathBuf};

use crate::advice::{advice, advise};
use crate::query::GoldenError;
use crate::store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum AuditError {
    Sites {
        path: PathBuf,
        cause: String,
    },
    UnknownSite {
        name: String,
        known: Vec<String>,
    },
    Io {
        path: PathBuf,
        #[source]
        cause: io::Error,
    },
    /// Serving, signing in, crawling or reading the data failed.
    Step(String),
    Golden(#[from] GoldenError),
    Store(#[from] StoreError),
}

advise!(AuditError {
    Self::Sites { path, cause } => advice!(
        "cannot use the sites file {}: {cause}", path.display();
        "see docs/audit.md for its format"
    ),
    Self::UnknownSite { name, known } => advice!(
        "there is no site called {name}";
        "choose among {}", known.join(", ")
    ),
    Self::Io { path, cause } => advice!(
        "cannot use {}: {cause}", path.display();
        "check that you may use it and that the disk has room"
    ),
    Self::Step(text) => advice!("{text}"),
    Self::Golden(error) => error.advice(),
    Self::Store(error) => error.advice(),
});

impl AuditError {
    /// Makes the error for a file, in `map_err`.
    pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}
