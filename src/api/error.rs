//! The library's one error.

use std::fmt;

use crate::tools::Failure;

/// Why something could not be done. It displays as the cause.
#[derive(Clone, Debug)]
pub struct Error(Failure);

impl Error {
    pub(super) fn of(cause: impl Into<Failure>) -> Self {
        Self(cause.into())
    }

    /// The kind of failure, as the command line's JSON names it: `site_unreachable`, `no_browser`,
    /// `invalid_graph` and so on.
    pub fn status(&self) -> &str {
        self.0.status
    }

    /// What to try next, as a sentence.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
