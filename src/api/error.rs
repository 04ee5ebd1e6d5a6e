//! The library's one error.

use std::fmt;

use crate::model::variant_name;
use crate::tools::Failure;

/// Why something could not be done. It displays as the cause.
#[derive(Clone, Debug)]
pub struct Error {
    failure: Failure,
    status: String,
}

impl Error {
    pub(super) fn of(cause: impl Into<Failure>) -> Self {
        let failure = cause.into();
        Self { status: variant_name(failure.status), failure }
    }

    /// The kind of failure, as the command line's JSON names it: `site_unreachable`, `no_browser`,
    /// `invalid_graph` and so on.
    pub fn status(&self) -> &str {
        &self.status
    }

    /// What to try next, as a sentence.
    pub fn hint(&self) -> Option<&str> {
        self.failure.hint.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.failure.fmt(f)
    }
}

impl std::error::Error for Error {}
