//! The phrases that users have taught.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A goal in a user's words, and how to answer it.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(deny_unknown_fields)]
pub struct TaughtPhrase {
    pub phrase: String,
    /// The id of the action that is meant. With `no_answer`, of one that is not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// The name of the control that was picked, as one action may stand for many filters or links.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub control: Option<String>,
    /// Whether the action is no answer, or with no action, whether the site has none.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_answer: bool,
}

/// The file of a site's phrases, which is also what is exported.
#[derive(Default, Serialize, Deserialize)]
pub struct PhraseFile {
    pub phrases: Vec<TaughtPhrase>,
}

impl TaughtPhrase {
    /// The action that it rules out, if that is all that it says.
    pub fn excluded_action(&self) -> Option<&str> {
        self.action.as_deref().filter(|_| self.no_answer)
    }
}
