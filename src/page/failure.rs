//! Why input did not have its effect on an element.

use serde::Deserialize;

/// The result of input on an element, when the browser itself did not fail.
pub type Acted<T = ()> = Result<T, ActFailure>;

/// Why an element could not be clicked or filled. Each reads as a clause about the element.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum ActFailure {
    #[error("it has gone from the page")]
    Gone,
    /// Holds the text or tag of what lies over the element.
    #[error("it is covered by: {0}")]
    Covered(String),
    #[error("it is disabled")]
    Disabled,
    /// The element does not take this value or file, for the reason given.
    #[error("{0}")]
    Rejected(String),
}
