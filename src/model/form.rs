//! Forms, as they are read without being sent.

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
}
