//! Why a call to a session failed, in a form that crosses the socket.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::advice::Advise;
use crate::auth::AuthError;
use crate::browser::BrowserError;
use crate::query::StateError;
use crate::secrets::SecretError;
use crate::store::StoreError;

/// The kinds of failure that a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    Usage,
    NoSession,
    Running,
    Forbidden,
    NotFound,
    Ambiguous,
    Covered,
    Unusable,
    Unreachable,
    Timeout,
    Browser,
    Secret,
    Store,
    Io,
}

impl Fault {
    /// A failure of this kind.
    pub fn because(self, message: impl Display) -> LiveError {
        LiveError { fault: self, message: message.to_string(), hint: None }
    }

    /// A failure of this kind, with an error's cause and next step.
    pub fn of(self, error: &impl Advise) -> LiveError {
        let advice = error.advice();
        LiveError { fault: self, hint: advice.hint(), message: advice.cause }
    }
}

/// A failure, with its cause and the next step.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{message}")]
pub struct LiveError {
    pub fault: Fault,
    pub message: String,
    pub hint: Option<String>,
}

impl LiveError {
    pub fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }
}

/// The failure for a ref whose element has left the page.
pub(super) fn gone() -> LiveError {
    Fault::NotFound
        .because("that element is not on the page now")
        .hint("Look again for fresh refs.")
}

impl From<StateError> for LiveError {
    fn from(error: StateError) -> Self {
        let fault = match error {
            StateError::Store(error) => return error.into(),
            StateError::UnwritablePins(error) => return Fault::Io.of(&error),
            StateError::NoSite | StateError::NotFound { .. } => Fault::NotFound,
            StateError::SeveralSites { .. } | StateError::NameTaken(_) => Fault::Usage,
            StateError::Ambiguous { .. } => Fault::Ambiguous,
            StateError::UnreadablePins { .. } => Fault::Io,
        };
        Self { hint: error.hint(), ..fault.because(error) }
    }
}

impl From<BrowserError> for LiveError {
    fn from(error: BrowserError) -> Self {
        match error {
            BrowserError::BadSelector(_) => Fault::Usage.of(&error),
            _ => Fault::Browser.of(&error),
        }
    }
}

macro_rules! from {
    ($($error:ty => $fault:ident.$make:ident),+) => {$(
        impl From<$error> for LiveError {
            fn from(error: $error) -> Self {
                Fault::$fault.$make(&error)
            }
        }
    )+};
}

from!(
    AuthError => Unreachable.of, SecretError => Secret.of,
    StoreError => Store.of, std::io::Error => Io.because, serde_json::Error => Io.because
);
