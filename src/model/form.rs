//! Forms, as they are read without being sent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Fields that are filled in and sent together, whether or not a `<form>` holds them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    pub title: String,
    pub is_dialog: bool,
    /// Whether it is a side form, such as a search box or a list's filter, and not the purpose of
    /// its state.
    pub secondary: bool,
    pub fields: Vec<Field>,
    pub submit_buttons: Vec<String>,
    pub submit_selector: Option<String>,
    /// `GET` or `POST`, for a real `<form>`.
    pub method: Option<String>,
    /// The absolute URL that a real `<form>` is sent to, unless that is its page's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
}

/// One input of a form. What is typed in a password field is never read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Field {
    pub label: String,
    /// An HTML input type, or `select`, `textarea`, `dropdown`, `radiogroup`, `toggle` or `control`.
    pub kind: String,
    /// The `name` attribute.
    pub name: Option<String>,
    pub required: bool,
    pub options: Option<Vec<String>>,
    /// The text that a custom widget shows.
    pub value: Option<String>,
    /// The file types that it takes.
    pub accept: Option<String>,
    pub selector: Option<String>,
    pub placeholder: String,
    #[serde(skip_serializing_if = "Constraints::is_empty")]
    pub constraints: Constraints,
}

/// What a field's attributes say about the values that it takes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Constraints {
    /// A JavaScript regular expression that the whole value must match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    /// The lowest number, date or time, as the page writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<String>,
    /// The highest number, date or time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<String>,
    /// The fewest characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<u32>,
    /// The most characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<u32>,
    /// Whether it takes several options, files or addresses.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub multiple: bool,
}

impl Constraints {
    /// Whether none is set.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
